// Prints what each viewer gets under the rules in classic_rules.hpp, and fails if that is wrong.

#include <cstdio>

#include "classic_rules.hpp"

namespace {

const char* describe(int value) {
    if (value == classic::nothing) return "-";
    return value == classic::first ? "first send" : "every change";
}

void print_row(const char* actor, const char* viewer, const char* sound, const char* animation,
               const char* velocity) {
    std::printf("%-8s%-9s%-15s%-14s%s\n", actor, viewer, sound, animation, velocity);
}

}  // namespace

int main() {
    const std::vector<classic::Sighting> sightings = classic::play();
    print_row("actor", "viewer", "ambient sound", "animation", "velocity");
    for (const classic::Sighting& got : sightings) {
        print_row(got.actor.c_str(), got.viewer.c_str(), describe(got.ambient_sound),
                  describe(got.animation), describe(got.velocity));
    }
    if (sightings == classic::expected()) return 0;
    std::fputs("conditions: a viewer did not get what the rules call for\n", stderr);
    return 1;
}
