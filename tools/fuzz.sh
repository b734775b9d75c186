#!/usr/bin/env bash
# Runs the fuzz targets in turn, for `./dev fuzz`. See docs/fuzzing.md.
#
#   fuzz.sh PROGRAM FOLDER [TARGET...] [--seconds N] [-LIBFUZZER_FLAG=VALUE...]
#   fuzz.sh PROGRAM FOLDER TARGET FILE
set -euo pipefail

program=$1 folder=$2
known=$("$program")
seconds=60 targets=() files=()
flags=(-timeout=10 -rss_limit_mb=2048 -malloc_limit_mb=256)
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}

die() { printf 'fuzz: %s\n' "$*" >&2 && exit 2; }

shift 2
while (($#)); do
    case $1 in
    --seconds=*) seconds=${1#*=} ;;
    --seconds) seconds=${2:-} && set -- "$1" "${@:3}" ;;
    -[a-z]*=*) flags+=("$1") ;;
    -*) die "there is no flag '$1'; give --seconds N, or one of libFuzzer's such as -seed=1" ;;
    *)
        if grep -qxF -- "$1" <<<"$known"; then
            targets+=("$1")
        elif [[ -f $1 ]]; then
            files+=("$1")
        else
            die "there is no target or file '$1'; choose from: $(xargs <<<"$known")"
        fi
        ;;
    esac
    shift
done
[[ $seconds =~ ^[1-9][0-9]{0,6}$ ]] || die "--seconds needs a whole number from 1 to 9999999"

if ((${#files[@]})); then
    ((${#targets[@]} == 1)) || die "to run a file, name its target: ./dev fuzz TARGET FILE"
    exec "$program" "${targets[0]}" "${files[@]}" "${flags[@]}"
fi

((${#targets[@]})) || read -ra targets < <(xargs <<<"$known")
# Noting where each block was allocated takes an eighth of the time. A repeat of a finding does it.
export ASAN_OPTIONS=${ASAN_OPTIONS:-malloc_context_size=2}
mkdir -p "$folder/findings"
findings=0 executions=0
for target in "${targets[@]}"; do
    log=$folder/$target.log status=0
    printf '%-10s ' "$target"
    "$program" "$target" "$folder/$target" -max_total_time="$seconds" -print_final_stats=1 \
        -artifact_prefix="$folder/findings/$target-" -len_control=0 -print_funcs=0 \
        -entropic_scale_per_exec_time=1 "${flags[@]}" >"$log" 2>&1 || status=$?
    runs=$(sed -n 's/^stat::number_of_executed_units: *//p' "$log")
    executions=$((executions + ${runs:-0}))
    if ((status == 0)); then
        edges=$(sed -n 's/^#[0-9]*\tDONE *cov: \([0-9]*\).*/\1/p' "$log")
        echo "no finding in $runs inputs, which reached $edges edges"
        continue
    fi
    findings=$((findings + 1))
    echo "FAILED after ${runs:-0} inputs"
    grep -Ev '^(#[0-9]+\s|INFO:|stat::)' "$log" >&2
    sed -n "s|.*Test unit written to |To repeat it: ./dev fuzz $target |p" "$log"
done
printf '{"targets": %d, "executions": %d, "findings": %d}\n' "${#targets[@]}" "$executions" "$findings"
((findings == 0))
