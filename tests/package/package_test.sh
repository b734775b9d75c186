#!/usr/bin/env bash
# Installs the build, moves the installation, and uses it as a game's programmer would.
# Usage: package_test.sh BUILD_FOLDER COMPILER
set -euo pipefail

scratch=$(mktemp -d)
server=
clean_up() {
    if [[ $server ]]; then kill "$server" 2>/dev/null || true; fi
    rm -r "$scratch"
}
trap clean_up EXIT

fail() { echo "$*" && cat "$scratch/log" && exit 1; }
logged() { "$@" >"$scratch/log" 2>&1; }
must() { logged "$@" || fail "this failed: $*"; }
must_say() { grep -q -- "$1" "$scratch/log" || fail "it did not say: $1"; }
configure() { cmake -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_CXX_COMPILER="$compiler" "$@"; }

compiler=$2 prefix="$scratch/moved here"
must cmake --install "$1" --prefix "$scratch/installed"
mv "$scratch/installed" "$prefix"
cd "$scratch"
must "$prefix/bin/arena" --help
must "$prefix/bin/foretick" new my-game
cd my-game
! grep -r starter . || fail "the template's name is left"

flags="-fno-exceptions -fno-rtti -Wall -Wextra -Werror"
must configure -B build -DCMAKE_CXX_FLAGS="$flags" -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON
inherited=$(grep -m1 '"command".*client\.cpp' build/compile_commands.json |
    grep -oE -- ' -[^ ]+' | grep -vE '^ -(I|o$|c$)' | xargs)
[[ $inherited == "$flags -ffp-contract=off -std=gnu++20" ]] || fail "its flags are: $inherited"
must cmake --build build
must ctest --test-dir build --no-tests=error --output-on-failure

touch "$scratch/server"
build/server 127.0.0.1:0 >>"$scratch/server" &
server=$!
until address=$(sed -n 's/^Listening on //p' "$scratch/server") && [[ $address ]]; do
    kill -0 "$server" || fail "the server did not start"
    sleep 0.05
done
must build/client "$address"
must_say "the server agreed to the dash"
kill "$server"
wait "$server" || fail "the server did not stop cleanly"
server=

! logged configure -B without -DCMAKE_DISABLE_FIND_PACKAGE_tomlplusplus=ON ||
    fail "it did without a dependency"
must_say "tomlplusplus: apt-get install libtomlplusplus-dev, or vcpkg install tomlplusplus"

mkdir ../optional
cd ../optional
cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(optional LANGUAGES CXX)
find_package(foretick REQUIRED COMPONENTS fleet imgui tbb)
add_executable(optional main.cpp)
target_link_libraries(optional PRIVATE foretick::fleet foretick::imgui foretick::tbb)
END
cat >main.cpp <<'END'
#include <foretick/platform/fleet.hpp>
#include <foretick/platform/panels.hpp>
#include <foretick/platform/tbb.hpp>

int main() {
    auto fleet = ft::FleetServer::create(ft::Game({.name = "optional"}), {
        .address = "127.0.0.1:0", .metrics_address = "127.0.0.1:0",
        .server = {.parallel_for = ft::tbb_parallel_for()}});
    bool open = false;
    if (fleet) ft::panels::window(fleet->server(), &open);
    return fleet ? 0 : 1;
}
END
must configure -B build
must cmake --build build
must build/optional
