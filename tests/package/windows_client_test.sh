#!/usr/bin/env bash
# A Windows client, under Wine, plays on a Linux server.
# Usage: windows_client_test.sh SERVER CLIENT
set -euo pipefail

log=$(mktemp)
cd "$(dirname "$0")/../../examples/starter"
"$1" 127.0.0.1:0 >"$log" &
server=$!
trap 'kill "$server"; rm "$log"' EXIT
until address=$(sed -n 's/^Listening on //p' "$log") && [[ $address ]]; do
    kill -0 "$server"
    sleep 0.05
done

played=$(wine "$2" "$address")
echo "$played"
[[ $played == *"the server agreed to the dash"* && $played =~ "you are at "[1-9][0-9]\. ]] ||
    { echo "The Windows client did not play." && exit 1; }
echo "The Windows client played on the Linux server."
