#!/usr/bin/env bash
# Gathers what a cross build needs, for `./dev windows` and `./dev arm`. It changes nothing outside
# the two folders. cmake/cross/dependencies.cmake builds the rest.
# Usage: cross.sh SHARED_FOLDER BUILD_FOLDER TRIPLET
set -euo pipefail

shared=$1 build=$2 triplet=$3

# Debian's source packages, through a private copy of apt's settings.
fetch_sources() {
    local package apt=$shared/apt
    local options=(-qq -o "Dir::Etc::SourceList=$apt/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$apt/lists" -o "Dir::Cache=$apt/cache" -o APT::Sandbox::User=root)
    rm -rf "$apt" "$shared/fetching"
    mkdir -p "$apt/lists/partial" "$apt/cache/archives/partial" "$shared/fetching"
    # shellcheck disable=SC2016 # These are apt's own variables.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(CODENAME) main' 'Label: Debian' \
        'Identifier: Packages' 'Component: main' | sort -u >"$apt/sources.list"
    apt-get "${options[@]}" update
    for package in fmtlib libsodium libzstd; do
        mkdir "$apt/$package"
        (cd "$apt/$package" && apt-get "${options[@]}" source --download-only --only-source "$package")
        dpkg-source -x "$apt/$package"/*.dsc "$shared/fetching/$package"
    done
    (cd "$shared/fetching/libsodium" && autoreconf -fi)
    mv "$shared/fetching" "$shared/sources"
    rm -r "$apt"
}

# All of /usr/include would hide the other platform's own headers.
link_headers() {
    local name
    mkdir -p "$shared/include"
    for name in asio asio.hpp glm nlohmann tl toml++; do
        ln -sfn "/usr/include/$name" "$shared/include/$name"
    done
}

build_sodium() {
    mkdir -p "$build/sodium/objects"
    cd "$build/sodium/objects"
    "$shared/sources/libsodium/configure" --host="$triplet" --prefix="$build/sodium" \
        --disable-shared --disable-ssp --disable-dependency-tracking
    make -j"$(getconf _NPROCESSORS_ONLN)" -C src/libsodium install
}

[[ -d $shared/sources ]] || fetch_sources
link_headers
[[ -f $build/sodium/include/sodium.h && -f $build/sodium/lib/libsodium.a ]] || build_sodium
