// A co-op quest with an inventory. Two scripted players play it, with round trips of 200 ms.

#include <cstdio>

#include "quest.hpp"

using namespace std::chrono_literals;

namespace {

std::size_t carried(ft::Client& client) { return client.pawn().get<Bag>().counts.size(); }
double health(ft::Client& client) { return ft::abilities(client.pawn()).attribute("Health"); }

// Walks to the troll, and strikes whenever it can.
Input attack(ft::Actor hero) {
    const ft::Actor troll = hero.world().placed("troll");
    if (!troll) return {};
    const glm::vec2 way = troll.get<Place>().position - hero.get<Place>().position;
    if (glm::length(way) > reach / 2) return {.stick = glm::normalize(way)};
    const ft::AbilitySystem system = ft::abilities(hero);
    if (system.can_activate("Strike") == ft::Verdict::accepted)
        system.activate("Strike", ft::at(troll));
    return {};
}

void share_the_sword(ft::TestBed& bed, ft::Client& scout, ft::Client& knight) {
    const auto show = [&](const char* when) {
        std::printf("%s: the scout carries %zu, and the knight %zu\n", when, carried(scout),
                    carried(knight));
    };
    const ft::ActorId sword = scout.world().placed("sword").id();
    scout.pawn().command(Take{sword});
    bed.run(70ms);
    knight.pawn().command(Take{sword});
    bed.run(70ms);
    show("Both grab the sword");
    bed.run(1s);
    show("The server has decided");

    if (!scout.pawn().call(Give{.to = knight.pawn().id(), .item = Item::sword})) return;
    bed.run(1s);
    show("The scout passes it on");
    knight.pawn().command(Use{Item::sword});
}

bool slay_the_troll(ft::TestBed& bed, ft::Client& scout, ft::Client& knight) {
    scout.sample<Input>(attack);
    knight.sample<Input>(attack);
    if (!bed.run_until([&] { return scout.world().game_state().get<Quest>().done; })) return false;
    bed.run(1s);
    std::printf("The troll falls, and the knight has %.0f health\n", health(knight));

    for (const ft::Actor loot : knight.view().actors<Loot>())
        knight.pawn().command(Take{loot.id()});
    knight.pawn().command(Use{Item::potion});
    bed.run(70ms);
    std::printf("The knight drinks its potion, and has %.0f at once\n", health(knight));
    bed.run(1s);
    return health(knight) == 100;
}

}  // namespace

int main() {
    ft::TestBed bed(describe_quest(), {.link = {.latency = 100ms}});
    if (!bed.world().change_level("Cave")) return 1;
    bed.server().on_join([&](ft::Player player) { give_hero(bed.world(), player); });
    ft::Client& scout = bed.join();
    ft::Client& knight = bed.join();
    bed.run(1s);

    share_the_sword(bed, scout, knight);
    if (!slay_the_troll(bed, scout, knight)) return 1;

    for (const ft::Error& problem : bed.problems()) std::puts(problem.message.c_str());
    if (!bed.problems().empty() || !bed.converged()) return 1;
    std::puts("The quest is done, and all three machines agree.");
}
