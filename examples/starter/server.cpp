// Usage: server [ADDRESS]

#include <cstdio>

#include "rules.hpp"

int main(int argc, char** argv) {
    const std::optional<ft::Game> game = describe_game_with_rules();
    if (!game) return 1;
    auto server = ft::listen(*game, argc > 1 ? argv[1] : "127.0.0.1:7777");
    if (!server) {
        std::fprintf(stderr, "server: %s\n", server.error().message.c_str());
        return 1;
    }
    server->on_join([&](ft::Player player) { give_hero(server->world(), player); });

    std::printf("Listening on %s\n", server->address().to_string().c_str());
    std::fflush(stdout);
    return ft::run(*server) ? 0 : 1;
}
