#!/usr/bin/env bash
# Plays a server and four clients in network namespaces of their own, through loss, partitions and a
# change of address, and checks the outcome. No namespace has a route to anything but the others.
# Usage: hosts.sh PROGRAM, which is tools/hosts/ built.
set -euo pipefail

program=$1
prefix=foretick-$$
loss_percent=10
steady=1 cut_briefly=2 cut_long=3 moving=4
clients=("$steady" "$cut_briefly" "$cut_long" "$moving")
namespaces=()
declare -A processes=()
logs=$(mktemp -d)

clean_up() {
    local each
    for each in "${processes[@]}"; do kill -KILL "$each" 2>/dev/null || true; done
    wait 2>/dev/null || true
    for each in "${namespaces[@]}"; do ip netns delete "$each"; done
    rm -r "$logs"
}
trap clean_up EXIT
trap 'exit 130' INT TERM

say() { printf 'hosts: %s\n' "$*"; }
cannot() { say "$@" >&2 && exit 2; }

fail() {
    grep -v ' moves ' "$logs"/* | sed "s|^$logs/||" >&2 || true
    say "FAILED: $*" >&2
    exit 1
}

on() { ip netns exec "$prefix-$1" "${@:2}"; }

# Packets are dropped as they arrive, so that their sender notices nothing.
add_host() {
    local error
    error=$(ip netns add "$prefix-$1" 2>&1) ||
        cannot "cannot make a network namespace, which takes root or CAP_SYS_ADMIN and" \
            "CAP_NET_ADMIN (in Docker, --privileged): $error"
    namespaces+=("$prefix-$1")
    on "$1" nft -f - <<END || cannot "cannot drop packets: the kernel needs nf_tables and nft_numgen"
table ip faults {
    set cut { type ipv4_addr; }
    chain arriving {
        type filter hook input priority 0;
        ip saddr @cut drop
        meta l4proto udp numgen random mod 100 < $loss_percent drop
    }
}
END
}

add_client_host() {
    add_host "$1"
    ip -n "$prefix-server" link add name "to$1" type veth peer name uplink netns "$prefix-$1" ||
        cannot "cannot make a veth pair"
    ip -n "$prefix-server" address add "10.77.$1.1/24" dev "to$1"
    ip -n "$prefix-server" link set "to$1" up
    ip -n "$prefix-$1" address add "10.77.$1.2/24" dev uplink
    ip -n "$prefix-$1" link set uplink up
}

# start HOST ARGUMENT...
start() {
    touch "$logs/$1"
    ip netns exec "$prefix-$1" "$program" "${@:2}" >>"$logs/$1" 2>&1 &
    processes[$1]=$!
}

# partition add|delete HOST
partition() {
    on server nft "$1" element ip faults cut "{ 10.77.$2.2 }"
    on "$2" nft "$1" element ip faults cut "{ 10.77.$2.1 }"
}

count() { grep -cE -- "$2" "$logs/$1" || true; }

# await HOST PATTERN [LINES_SO_FAR]
await() {
    local deadline=$((SECONDS + 30))
    until (($(count "$1" "$2") > ${3:-0})); do
        ((SECONDS < deadline)) || fail "host $1 did not say '$2'"
        sleep 0.1
    done
}

# The first such line may be about the time before.
await_play() { await server "^host $1 moves 2" $(($(count server "^host $1 moves 2") + 1)); }

expect() { [[ $2 == "$3" ]] || fail "$1: expected '$3', but got '$2'"; }

# check_client HOST CONNECTIONS
check_client() {
    local actors lost sent
    await "$1" '^lost '
    expect "host $1's joins" "$(count server "^host $1 joined")" 1
    expect "host $1's returns" "$(count server "^host $1 came back")" $(($2 - 1))
    actors=$(sed -n "s/^host $1 joined with \(.*\) at .*/\1/p" "$logs/server")
    expect "host $1's connections with its own actors" "$(count "$1" "^controls $actors$")" "$2"
    expect "host $1's world" "$(grep '^world' "$logs/$1")" "$(grep '^world' "$logs/server")"
    read -r _ lost _ sent _ < <(grep '^lost ' "$logs/$1")
    ((lost > 0)) || fail "host $1 lost no packet"
    say "host $1 has its own actors and the server's world; connection $2 lost $lost of $sent packets"
}

[[ $(uname) == Linux ]] || cannot "network namespaces need Linux"
add_host server
for host in "${clients[@]}"; do add_client_host "$host"; done
say "a server and ${#clients[@]} clients, with $loss_percent% loss each way from nftables"

start server serve :7777
await server '^listening'
for host in "${clients[@]}"; do start "$host" join "10.77.$host.1:7777"; done
for host in "${clients[@]}"; do await_play "$host"; done

say "cutting off host $cut_briefly for 2 s, which is within the timeout"
partition add "$cut_briefly"
sleep 2
partition delete "$cut_briefly"
await_play "$cut_briefly"

say "cutting off host $cut_long until both sides have timed out"
partition add "$cut_long"
await server "^host $cut_long dropped"
await "$cut_long" '^disconnected: the connection timed out'
partition delete "$cut_long"
await server "^host $cut_long came back"
await_play "$cut_long"

say "changing the address of host $moving"
ip -n "$prefix-$moving" address delete "10.77.$moving.2/24" dev uplink
ip -n "$prefix-$moving" address add "10.77.$moving.3/24" dev uplink
await server "^host $moving came back at 10\.77\.$moving\.3:"
await_play "$moving"

sleep 2
kill -TERM "${processes[server]}"
check_client "$steady" 1
check_client "$cut_briefly" 1
check_client "$cut_long" 2
check_client "$moving" 2
for host in "${!processes[@]}"; do
    wait "${processes[$host]}" || fail "the program on host $host failed"
    unset "processes[$host]"
done
say passed
