#!/usr/bin/env bash
# Unpacks Debian's Prometheus into a folder, and prints where its programs are. Installing the
# package would start a service.
# Usage: prometheus.sh FOLDER
set -euo pipefail

folder=$1
if [[ ! -x $folder/usr/bin/promtool ]]; then
    download=$(mktemp -d)
    trap 'rm -r "$download"' EXIT
    (cd "$download" && apt-get -qq download prometheus) >&2
    mkdir -p "$folder"
    dpkg-deb -x "$download"/prometheus_*.deb "$folder"
fi
echo "$folder/usr/bin"
