// A whole predicted game: a server and a client in one process, over encrypted UDP on loopback.
// The client walks in a circle and dashes now and then, and prints where it draws its hero.

#include <cmath>
#include <cstdio>

#include <foretick/foretick.hpp>
#include <glm/vec2.hpp>

using namespace std::chrono_literals;

struct Input {
    glm::vec2 move{0};
};

struct Body {
    glm::vec2 position{0};
    int dashes = 2;
};

struct Dash {};

// These two run on the server, on the client as it predicts, and again there after a correction.

void walk(ft::Actor hero, const Input& input, ft::Step& step) {
    hero.edit<Body>().position += input.move * 6.0F * step.seconds();
}

ft::Verdict dash(ft::Actor hero, const Dash& /*dash*/, ft::Step& /*step*/) {
    if (hero.get<Body>().dashes == 0) return ft::Verdict::rejected;
    Body& body = hero.edit<Body>();
    body.dashes -= 1;
    body.position += hero.input<Input>().move * 5.0F;
    return ft::Verdict::accepted;
}

// One description serves both sides.
ft::Game hello() {
    ft::Game game({.name = "hello", .tick_rate = 60});
    game.input<Input>().field("move", &Input::move, ft::unit_range);
    game.command<Dash>("Dash");
    game.component<Body>("Body")
        .location("position", &Body::position, ft::Fixed{.min = -100, .max = 100, .step = 0.01})
        .field("dashes", &Body::dashes, ft::Range{0, 2}, ft::when::owner);
    game.actor<Body>("Hero").on_input(walk).on_command(dash);
    return game;
}

int fail(const ft::Error& error) {
    std::fprintf(stderr, "hello: %s\n", error.message.c_str());
    return 1;
}

int main() {
    auto server = ft::listen(hello(), "127.0.0.1:0");  // Port 0 is any free one.
    if (!server) return fail(server.error());
    server->on_join([&](ft::Player player) { player.control(server->world().spawn("Hero")); });

    auto client = ft::connect(hello(), server->address().to_string());
    if (!client) return fail(client.error());
    int ticks = 0;
    client->sample<Input>([&](ft::Actor hero) {
        if (++ticks % 45 == 0) {
            hero.command(Dash{})
                .on_accepted([] { std::puts("the server agreed to the dash"); })
                .on_rejected([](ft::Verdict /*why*/) { std::puts("no dash left"); });
        }
        const float heading = static_cast<float>(ticks) / 30;
        return Input{.move = {std::cos(heading), std::sin(heading)}};
    });

    const auto draw = [](const ft::View& view) {
        for (const ft::Actor hero : view.actors<Body>()) {
            const glm::vec2 position = hero.get<Body>().position;
            std::printf("hero at %6.2f %6.2f\n", position.x, position.y);
        }
    };
    const ft::Result<> played = ft::run(*server, *client, draw, {.duration = 3s, .frame_rate = 4});
    return played ? 0 : fail(played.error());
}
