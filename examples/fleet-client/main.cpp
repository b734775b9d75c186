// Runs in the race of ../fleet. It reads its connect token from standard input, where a real game
// would have it from its matchmaker.

#include <cstdio>
#include <iostream>
#include <iterator>

#include <foretick/platform/keys.hpp>

#include "../fleet/race.hpp"

int fail(const ft::Error& error) {
    std::fprintf(stderr, "fleet-client: %s\n", error.message.c_str());
    return 1;
}

int main() {
    const auto token = ft::parse_token(std::string(std::istreambuf_iterator(std::cin), {}));
    if (!token) return fail(token.error());
    auto client = ft::connect(race(), "", {.connect = {.token = *token}});
    if (!client) return fail(client.error());
    client->sample<Input>([] { return Input{.running = true}; });

    const auto draw = [](const ft::View& view) {
        for (const ft::Actor runner : view.actors<Runner>())
            if (runner.owned_here()) std::printf("%.1f m\n", runner.get<Runner>().metres);
    };
    const ft::Result<> played = ft::run(*client, draw, {.frame_rate = 2});
    return played ? 0 : fail(played.error());
}
