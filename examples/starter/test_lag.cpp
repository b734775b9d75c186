// A real server and client on a simulated network, in virtual time.

#include <cstdio>

#include "rules.hpp"

using namespace std::chrono_literals;

int main() {
    const std::optional<ft::Game> game = describe_game_with_rules();
    if (!game) return 1;
    ft::TestBed bed(*game, {.link = {.latency = 100ms, .loss = 0.02}});
    ft::Client& client = bed.join();
    const ft::Actor hero = give_hero(bed.world(), bed.player(client));
    bed.run(1s);

    int failures = 0;
    const auto expect = [&](bool holds, const char* what) {
        std::printf("%s: %s\n", holds ? "ok" : "FAILED", what);
        failures += holds ? 0 : 1;
    };
    const auto mana = [](ft::Actor actor) { return ft::abilities(actor).attribute("Mana"); };

    const ft::Prediction first = ft::abilities(client.pawn()).activate("Dash");
    bed.run(50ms);
    expect(mana(client.pawn()) < mana(hero), "the client pays before the server has heard");
    bed.run(2s);
    expect(first.verdict() == ft::Verdict::accepted, "the server agrees");

    ft::abilities(hero).apply("Stun");  // The client will hear of this too late.
    const ft::Prediction second = ft::abilities(client.pawn()).activate("Dash");
    bed.run(2s);
    expect(second.verdict() == ft::refusal::blocked, "the server rejects a stunned hero's dash");
    expect(mana(client.pawn()) == mana(hero), "the client gets its mana back");
    expect(bed.converged().has_value(), "both end with the same world");
    return failures == 0 ? 0 : 1;
}
