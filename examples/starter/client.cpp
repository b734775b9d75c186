// Usage: client [HOST:PORT]

#include <cstdio>

#include "game.hpp"

using namespace std::chrono_literals;

int fail(const ft::Error& error) {
    std::fprintf(stderr, "client: %s\n", error.message.c_str());
    return 1;
}

// Your controls go here. This player walks east, and dashes whenever it can.
Input play(ft::Actor hero) {
    const ft::AbilitySystem system = ft::abilities(hero);
    if (system.can_activate("Dash") == ft::Verdict::accepted) {
        system.activate("Dash")
            .on_accepted([] { std::puts("the server agreed to the dash"); })
            .on_rejected([](ft::Verdict why) { std::puts(ft::to_string(why).c_str()); });
    }
    return {.stick = {1, 0}};
}

// And your drawing here.
void draw(const ft::View& view) {
    for (const ft::Actor hero : view.actors<ft::Mover>()) {
        std::printf("%s at %.1f m, with %.0f mana\n", hero.owned_here() ? "you are" : "another is",
                    hero.get<ft::Mover>().position.x, ft::abilities(hero).attribute("Mana"));
    }
}

int main(int argc, char** argv) {
    auto client = ft::connect(describe_game(), argc > 1 ? argv[1] : "127.0.0.1:7777");
    if (!client) return fail(client.error());
    client->sample<Input>(play);
    const ft::Result<> played = ft::run(*client, draw, {.duration = 5s, .frame_rate = 2});
    return played ? 0 : fail(played.error());
}
