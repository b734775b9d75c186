// The least that a server is. It listens on loopback, and stops after a second.

#include <foretick/foretick.hpp>

struct Body {
    glm::vec2 position{0};
};

int main() {
    ft::Game game({.name = "minimal"});
    game.component<Body>("Body").field("position", &Body::position);
    game.actor<Body>("Hero");

    auto server = ft::listen(game, "127.0.0.1:0");
    if (!server) return 1;
    server->on_join([&](ft::Player player) { player.control(server->world().spawn("Hero")); });
    return ft::run(*server, {}, {.duration = std::chrono::seconds(1)}) ? 0 : 1;
}
