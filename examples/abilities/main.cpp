// Plays five abilities in virtual time, and prints when their owner and an observer see what.

#include <cstdio>

#include "yard.hpp"

namespace {

using namespace std::chrono_literals;
using spells::Yard;

/// False if the owner was corrected, or anything went wrong.
bool play(const char* title, double distance, void (*buttons)(Yard&)) {
    Yard yard(distance);
    const auto screen = [&, start = yard.bed.now()](const char* viewer) -> spells::Screen {
        return [&, start, viewer](const std::string& what) {
            const double time = ft::to_seconds(yard.bed.now() - start);
            std::printf("  %.2f s  %-9s %s\n", time, viewer, what.c_str());
        };
    };
    spells::Screen owners = screen("owner");
    spells::Screen observers = screen("observer");
    yard.owner.world().set_context(owners);
    yard.observer.world().set_context(observers);
    const auto before = yard.owner.stats().corrections;

    std::puts(title);
    buttons(yard);
    yard.bed.run(3s);

    const auto corrections = static_cast<int>(yard.owner.stats().corrections - before);
    std::printf("  mana %g, the dummy's health %g, corrections %d\n",
                yard.player().attribute("Mana"), ft::abilities(yard.dummy).attribute("Health"),
                corrections);
    for (const ft::Error& problem : yard.bed.problems())
        std::fprintf(stderr, "abilities: %s\n", problem.message.c_str());
    return corrections == 0 && yard.bed.problems().empty() && yard.bed.converged();
}

}  // namespace

int main() {
    bool ok = play("A half-drawn shot", 15, [](Yard& yard) { yard.hold("ChargedShot", 1s); });
    ok &= play("Three blows", 1.5, [](Yard& yard) {
        for (int blow = 0; blow < 3; ++blow) yard.hold("Combo", 500ms);
    });
    ok &= play("A beam", 15, [](Yard& yard) { yard.hold("Beam", 900ms); });
    ok &= play("An aura", 3, [](Yard& yard) {
        yard.hold("Aura", 2s);
        yard.player().press("Aura");
    });
    ok &= play("A meteor", 15, [](Yard& yard) {
        yard.hold("Meteor", 500ms);
        yard.player().send_target("Meteor", ft::at(glm::dvec3{14, 1, 0}));
        yard.player().confirm();
    });
    return ok ? 0 : 1;
}
