#!/usr/bin/env bash
# Runs the real programs briefly. Each function named test_* is one CTest test.
# Usage: run_test.sh NAME FOLDER_OF_THE_PROGRAMS
set -euo pipefail
unset DISPLAY WAYLAND_DISPLAY SDL_VIDEODRIVER

bin=$2
root=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
server=

clean_up() {
    if [[ $server ]]; then kill "$server" 2>/dev/null || true; fi
    rm -r "$scratch"
}
trap clean_up EXIT

fail() {
    echo "$*"
    tail -n 40 "$scratch"/*
    exit 1
}

# expect_status STATUS PROGRAM ARGUMENT...
expect_status() {
    local status=0
    "$bin/$2" "${@:3}" >"$scratch/out" 2>"$scratch/all_err" || status=$?
    # That warning is about the machine's settings.
    sed "/^foretick: the socket's receive buffer has/d" "$scratch/all_err" >"$scratch/err"
    ((status == $1)) || fail "${*:2} ended with $status instead of $1"
}

# expect_line FILE PATTERN
expect_line() { grep -Eq -- "$2" "$scratch/$1" || fail "no line of $1 matches $2"; }

# expect_error STATUS PATTERN ARGUMENT...
expect_error() {
    expect_status "$1" arena "${@:3}"
    (($(cat "$scratch/out" "$scratch/err" | wc -l) == 1)) || fail "${*:3} did not print one line"
    expect_line err "^arena: .*$2"
}

# count FILE KEY: that value in the JSON on the last line
count() { tail -n 1 "$scratch/$1" | sed -E "s/.*\"$2\":([a-z0-9]+).*/\1/"; }

expect_equal() { [[ $1 == "$2" ]] || fail "expected $2, but got $1"; }

# Sets `server` and `address`.
start_server() {
    touch "$scratch/server"
    "$bin/arena" --listen 127.0.0.1:0 "$@" >>"$scratch/server" 2>&1 &
    server=$!
    until address=$(sed -n 's/^Listening on //p' "$scratch/server") && [[ $address ]]; do
        kill -0 "$server" || fail "the server did not start"
        sleep 0.05
    done
}

expect_server_status() {
    local status=0
    wait "$server" || status=$?
    server=
    expect_equal "$status" "$1"
}

test_arena_converges_with_rejections_on_a_bad_link() {
    expect_status 0 arena --headless --seconds 3 --bots 8 --rtt 150 --loss 5 --json
    expect_line out '^\{"clients":8,"activations":[1-9][0-9]*,"rejections":[1-9][0-9]*,'
    expect_line out ',"corrections":[1-9][0-9]*,"converged":true\}$'
    (($(count out activations) > $(count out rejections))) || fail "no dash was accepted"
    [[ ! -s $scratch/err ]] || fail "it reported problems"
}

test_arena_shows_progress_and_takes_units() {
    expect_status 0 arena --seconds 2s --bots 2 --rtt 80ms --jitter 5ms --loss 2% --seed 7
    expect_line out '^There is no display, so this match is headless\.$'
    expect_line out '^Playing at 127\.0\.0\.1:.* 80 ms of round trip, 5 ms of jitter and 2% loss$'
    expect_line out '^ +[0-9]+ s .* clients 2, activations [0-9]+'
    expect_line out '^Every client agrees with the server\.$'
}

test_arena_plays_between_processes() {
    start_server --seconds 3 --json
    expect_status 0 arena --connect "$address" --bots 3 --rtt 150 --json
    expect_server_status 0
    expect_line out '^\{"clients":3,.*"rejections":[1-9].*"converged":true\}$'
    for key in clients activations rejections converged; do
        expect_equal "$(count server $key)" "$(count out $key)"
    done
}

test_arena_fails_if_nobody_stays_to_the_end() {
    start_server --seconds 3 --timeout 3 --json
    : >"$scratch/out"
    "$bin/arena" --connect "$address" --bots 1 >>"$scratch/out" 2>&1 &
    local bots=$!
    until grep -q '^Playing' "$scratch/out"; do
        kill -0 "$bots" || fail "the bot did not join"
        sleep 0.05
    done
    kill "$bots"
    expect_server_status 1
    expect_equal "$(count server converged)" false
}

test_arena_names_a_wrong_flag() {
    expect_error 2 '--frobnicate' --frobnicate
    expect_error 2 '--bots: expected 1 to 64, but got "0"' --bots 0
    expect_error 2 '--bots' --bots 2.5
    expect_error 2 '--loss: expected 0% to 100%, but got "101"' --loss 101
    expect_error 2 '--loss' --loss nan
    expect_error 2 '--rtt: expected 0ms to 2000ms, but got "5%"' --rtt 5%
    expect_error 2 '--seconds' --seconds
    expect_error 2 '--seed' --seed -1
    expect_error 2 'two\?lines' $'two\nlines'
    expect_error 2 'excludes' --listen 127.0.0.1:0 --connect 127.0.0.1:1
    expect_status 0 arena --help
    expect_line out '--rtt'
}

test_arena_takes_a_malformed_address_for_a_wrong_flag() {
    for flag in --listen --connect; do
        expect_error 2 "$flag: .*port" $flag 127.0.0.1
        expect_error 2 "$flag: .*port" $flag 127.0.0.1:65536
        expect_error 2 "$flag: .*not a host name" $flag 'two words:1'
        expect_error 2 "$flag: expected an address" $flag ''
    done
    expect_error 2 '--connect: .*needs a host' --connect :1
    expect_error 2 '--connect: .*a port other than 0' --connect 127.0.0.1:0
}

test_arena_opens_a_window_on_the_dummy_driver() {
    SDL_VIDEODRIVER=dummy expect_status 0 arena --seconds 2 --bots 2 --json
    expect_line out '^\{"clients":3,.*"converged":true\}$'
    SDL_VIDEODRIVER=none-such expect_error 1 'cannot open a window: none-such'
}

test_arena_plays_by_a_copy_of_its_rules_from_any_directory() {
    bin=$(cd "$bin" && pwd)
    cd "$scratch"
    "$bin/arena" --print-rules | cmp - "$root/apps/arena/rules.toml" || fail "other rules are built in"
    "$bin/arena" --print-rules | sed -E 's/^cancelled_by = .*/requires = ["Out.Dead"]/' >idle.toml
    expect_status 0 arena --headless --seconds 1 --rules idle.toml --json
    expect_equal "$(count out activations)" 0
}

test_arena_names_a_mistake_in_its_rules() {
    local line rules=$root/apps/arena/rules.toml
    line=$(grep -n '^on_apply = ."Burn"' "$rules" | cut -d: -f1)
    sed "${line}s/Burn/Brun/" "$rules" >"$scratch/typo.toml"
    expect_status 2 arena --rules "$scratch/typo.toml"
    expect_line err "typo\.toml:$line: error: .*'Brun'"
    sed '/^ShotRange/d' "$rules" >"$scratch/short.toml"
    expect_status 2 arena --rules "$scratch/short.toml"
    expect_line err "short\.toml: error: the arena needs the attribute 'ShotRange'"
    expect_status 2 arena --rules "$scratch/absent.toml"
    expect_line err 'absent\.toml: error: '
}

test_arena_takes_names_and_bots_up_to_their_limits() {
    export SDL_VIDEODRIVER=dummy
    expect_error 2 '--name: expected at most 24 bytes, but got 25' --name "$(printf '%025d' 0)"
    expect_error 2 '--bots: expected 0 to 63, but got "64"' --bots 64
    expect_status 0 arena --name "$(printf '%024d' 0)" --bots 63 --rtt 0 --seconds 0.1 --timeout 100 --json
    expect_equal "$(count out clients)" 64
}

test_arena_records_what_plays_back() {
    local file=$scratch/match ticks
    expect_status 0 arena --headless --seconds 3 --bots 4 --record "$file" --verify
    expect_line err 'Playback equals them on every tick'
    ticks=$(sed -n 's/^Recorded \([0-9]*\) ticks.*/\1/p' "$scratch/err")
    ((ticks > 180)) || fail "it recorded $ticks ticks"
    expect_status 0 foretick inspect --json "$file"
    expect_line out "\"ticks\": ?${ticks}[,}]"
    expect_status 0 arena --replay "$file" --json
    expect_equal "$(count out played)" "$ticks"
    expect_line out '"name":"Amber"'
}

test_arena_records_on_a_client() {
    start_server --seconds 2
    expect_status 0 arena --connect "$address" --bots 2 --rtt 100 --record "$scratch/match" --verify
    expect_line err 'Playback equals them on every tick'
}

test_arena_keeps_a_file_that_exists_and_refuses_to_play_it() {
    echo notes >"$scratch/file"
    expect_error 2 '--record: .*--overwrite' --record "$scratch/file"
    expect_equal "$(<"$scratch/file")" notes
    expect_error 2 'replay' --replay "$scratch/file"
    expect_status 0 arena --seconds 0.1 --record "$scratch/file" --overwrite
    expect_status 0 arena --replay "$scratch/file"
}

test_arena_plays_on_when_the_disk_is_full() {
    ulimit -f 8
    expect_status 1 arena --headless --seconds 5 --bots 8 --record "$scratch/match" --json
    expect_equal "$(count out converged)" true
    expect_line err '^arena: .*too large'
}

test_new_takes_only_a_fit_name_and_overwrites_nothing() {
    local name longest
    bin=$(cd "$bin" && pwd)
    mkdir -p "$scratch/games/empty" "$scratch/games/taken"
    cd "$scratch/games"
    echo notes >taken/README.md
    longest=$(printf 'g%063d' 0)
    for name in "$longest" empty ./in.2-d/; do expect_status 0 foretick new "$name"; done
    grep -qx 'project(in.2-d LANGUAGES CXX)' in.2-d/CMakeLists.txt || fail "it has another name"
    for name in "${longest}0" 'a b' 'a")' .. ''; do
        expect_status 2 foretick new "$name"
        expect_line err 'a name is 1 to 64'
    done
    for name in taken taken/README.md; do
        expect_status 2 foretick new "$name"
        expect_line err 'exists already'
    done
    expect_status 2 foretick new nowhere/game
    expect_line err 'No such file'
    expect_equal "$(find . -mindepth 1 -maxdepth 1 | wc -l) $(<taken/README.md)" "4 notes"
}

test_rpg_plays_its_quest() {
    expect_status 0 rpg
    expect_line out '^Both grab the sword: the scout carries 1, and the knight 1$'
    expect_line out '^The server has decided: the scout carries 1, and the knight 0$'
    expect_line out '^The scout passes it on: the scout carries 0, and the knight 1$'
    expect_line out '^The quest is done'
}

test_output_that_cannot_be_written_is_an_error() {
    local status=0
    "$bin/foretick" inspect --json "$root/tests/replay/kept/server-1.ftr" >/dev/full \
        2>"$scratch/err" || status=$?
    expect_equal "$status" 2
    expect_line err 'No space left'
}

test_the_minimal_server_runs() {
    expect_status 0 minimal
}

test_the_version_is_the_same_everywhere() {
    local version
    version=$(sed -n 's/^  "version": "\(.*\)",$/\1/p' "$root/vcpkg.json")
    expect_status 0 foretick --version
    expect_line out "^foretick $version \(wire 1, replays 1\)$"
    grep -q "| $version | 1 | 1 |" "$root/docs/compatibility.md" || fail "the docs have another"
}

test_arena_names_a_port_in_use() {
    start_server
    expect_error 1 "'$address'.*already in use" --listen "$address"
}

test_arena_names_an_absent_server() {
    start_server
    kill -STOP "$server" # The port stays ours, and nothing answers on it.
    trap 'kill -CONT "$server"; clean_up' EXIT
    expect_error 1 "no server answered" --connect "$address" --timeout 0.5
    expect_equal "$(<"$scratch/err")" "arena: cannot play: no server answered: $address"
}

test_check_prints_an_unreal_project_as_json() {
    expect_status 0 foretick check --json "$root/tests/scenarios/unreal"
    (($(wc -l <"$scratch/out") == 1)) || fail "standard output holds more than the JSON"
    expect_line out '^\{"tags": \["GameplayCue", "GameplayCue.Burn", "State", '
    expect_line out '"redirects": \{"State.OnFire": "State.Burning"\}'
    expect_line out '"Burn.Damage": \[\[1, 6\], \[5, 9\], \[10, 40\]\]'
    expect_line out '"Vitals.Mana": \{"base": 50, "min": 0, "max": 50\}'
    expect_line err 'Damage.csv: curve table with 1 curve$'
}

test_inspect_shows_a_summary_or_a_tick() {
    local kept=$root/tests/replay/kept
    expect_status 0 foretick inspect "$kept/client-1.ftr"
    expect_line out '^  tick 1240, Ball 2\.1 Ball\.value: predicted 0; server 6$'
    expect_status 0 foretick inspect --json "$kept/server-1.ftr"
    expect_equal "$(cat "$scratch/out" "$scratch/err" | wc -l) $(count out ticks)" "1 200"
    expect_status 0 foretick inspect "$kept/server-1.ftr" --tick 1230
    expect_line out '^  Abilities\.effects = \[Burn until tick 1719\]$'
    expect_line out '^  Ball\.label = "é\\x1b"$'
    expect_status 0 foretick inspect "$kept/server-1.ftr" --tick 1230 --json
    expect_line out '"Ball\.position":"\(x: 65, y: -4225\)"'
    expect_status 2 foretick inspect "$kept/server-1.ftr" --tick 5
    expect_line err 'has ticks 1100 to 1299, not 5$'
}

test_inspect_warns_of_a_cut_and_refuses_damage() {
    local whole=$root/tests/replay/kept/server-1.ftr
    head -c "$(($(wc -c <"$whole") - 40))" "$whole" >"$scratch/cut"
    expect_status 0 foretick inspect --json "$scratch/cut"
    expect_equal "$(count out ticks) $(count out cut_short)" "150 true"
    expect_line err '^foretick: warning: .*cut is cut short; its first 150 ticks can be played$'
    { head -c 100 "$whole" && echo && tail -c +101 "$whole"; } >"$scratch/damaged"
    expect_status 2 foretick inspect "$scratch/damaged"
    expect_line err '^foretick: .*damaged is damaged: the block at byte 12 fails its checksum$'
    { head -c 8 "$whole" && printf '\2' && tail -c +10 "$whole"; } >"$scratch/newer"
    expect_status 2 foretick inspect "$scratch/newer"
    expect_line err 'is a replay of version 2, newer than'
    expect_status 2 foretick inspect "$root/README.md"
    expect_line err 'README.md is not a Foretick replay$'
}

test_inspect_keeps_names_as_text() {
    local hostile=$root/tests/replay/kept/hostile-names.ftr flags
    for flags in "" "--tick 0" "--json" "--json --tick 0"; do
        # shellcheck disable=SC2086 # The flags are several words.
        expect_status 0 foretick inspect "$hostile" $flags
        ! LC_ALL=C grep -q '[^ -~]' "$scratch/out" || fail "$flags printed more than plain ASCII"
        expect_line out 'evil.(x1b|u001b)\[2J.(x0a|n).(x9b|ufffd).u202e'
    done
    expect_status 2 foretick inspect $'\e[2J\xff'
    expect_line err '^foretick: .x1b\[2J.xff cannot be read'
}

test_hello_plays() {
    expect_status 0 hello
    expect_line out '^hero at +-?[0-9]+\.[0-9]{2} +-?[0-9]+\.[0-9]{2}$'
    expect_line out '^the server agreed to the dash$'
    (($(grep '^hero at' "$scratch/out" | sort -u | wc -l) > 1)) || fail "the hero did not move"
}

test_sim_exits_by_its_result() {
    expect_status 0 foretick sim "$root/tests/scenarios/order.toml"
    expect_line out '^ +3\.000s +hero: activate Fire +\| slow: activate Bash at hero$'
    expect_line out 'hero: Fire rejected: blocked +\|'
    expect_line out '^7 of 7 expectations held'
    sed 's/"Fire", is = 2/"Fire", is = 5/' "$root/tests/scenarios/order.toml" >"$scratch/false.toml"
    expect_status 1 foretick sim "$scratch/false.toml"
    expect_line out 'false\.toml:18: .*expected 5, but found 2$'
    expect_status 1 foretick sim --json --quiet "$scratch/false.toml"
    expect_line out '^\{"timeline":\[\],"passed":false,.*"line":18,.*"found":2\.0\}'
    expect_status 2 foretick sim "$root/tests/scenarios/code.toml"
    expect_line err "code\.toml:5: error: there is no ability 'Shoot'"
}

test_sim_takes_a_link_with_or_without_units() {
    local scenario=$root/tests/scenarios/steps.toml
    expect_status 0 foretick sim "$scenario" --rtt 400ms --loss 1% --seed 7
    expect_line out '^ +0\.4[0-9]+s .*Channel confirmed'
    mv "$scratch/out" "$scratch/first"
    expect_status 0 foretick sim "$scenario" --rtt 400 --loss 1 --seed 7
    cmp "$scratch/first" "$scratch/out" || fail "bare numbers mean something else"
    expect_status 2 foretick sim "$scenario" --loss 101
    expect_line err '^foretick: --loss: expected 0 to 100%'
}

test_check_takes_each_scenario_by_itself() {
    expect_status 0 foretick check "$root"/tests/scenarios/{effects,targeting}.toml
    expect_line out 'targeting\.toml: scenario with 1 tag, 1 attribute'
}

test_hello_is_at_most_80_lines_of_code() {
    local lines
    lines=$(cat "$root"/examples/hello/* | grep -Ecv '^[[:space:]]*(//|$)')
    ((lines <= 80)) || fail "hello has $lines lines of code"
}

test_abilities_show_first_to_their_owner() {
    expect_status 0 abilities
    expect_line out '^  0\.0. s  owner +Hero: plays Draw$'
    expect_line out '^  0\.[23]. s  observer +Hero: plays Draw$'
    expect_equal "$(sed -n 's/.*health \([0-9]*\), corrections 0$/\1/p' "$scratch/out" | xargs)" \
        "170 160 180 200 140"
}

test_physics_is_predicted_and_corrected() {
    expect_status 0 physics
    expect_line out '^  corrected: .*Motion\.position'
    expect_line out '^  ok: one correction$'
}

test_feel_refuses_a_length_that_is_no_number() {
    expect_status 105 bench-feel --minutes nan
    expect_line err '^feel: --minutes'
}

"test_$1"
