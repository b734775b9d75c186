// The server and the clients that tools/hosts.sh runs on its hosts. Each prints what happens to it.

#include <fmt/format.h>

#include <cstdio>
#include <map>
#include <set>

#include <foretick/foretick.hpp>

namespace {

using namespace std::chrono_literals;

constexpr ft::Duration timeout = 4s;
constexpr ft::Duration time_to_settle = 2s;
constexpr ft::Duration longest_run = 3min;

struct Stick {
    bool forward = false;
};

struct Walker {
    int host = 0;
    int steps = 0;
    bool resting = false;  // The server has ended the match.
};

ft::Game walkers() {
    ft::Game game({.name = "hosts", .tick_rate = 30});
    game.input<Stick>().field("forward", &Stick::forward);
    game.component<Walker>("Walker")
        .field("host", &Walker::host)
        .field("steps", &Walker::steps)
        .field("resting", &Walker::resting);
    game.actor<Walker>("Walker").on_input([](ft::Actor walker, const Stick& stick, ft::Step&) {
        if (stick.forward && !walker.get<Walker>().resting) ++walker.edit<Walker>().steps;
    });
    return game;
}

void say(const std::string& line) {
    fmt::print("{}\n", line);
    (void)std::fflush(stdout);
}

int fail(const std::string& cause) {
    say("failed: " + cause);
    return 1;
}

std::string names_of(const std::vector<ft::Actor>& actors) {
    std::set<std::string> names;
    for (const ft::Actor& actor : actors)
        names.insert(fmt::format("{}.{}", actor.id().index, actor.id().generation));
    return fmt::format("{}", fmt::join(names, " "));
}

void say_world(ft::World& world) {
    std::set<std::string> walkers;
    for (const ft::Actor walker : world.actors<Walker>())
        walkers.insert(fmt::format("{}={}", names_of({walker}), walker.get<Walker>().steps));
    say(fmt::format("world {}", fmt::join(walkers, " ")));
}

/// A host is known by the third byte of its address.
void greet_players(ft::Server& server) {
    const auto address_of = [&](ft::Player player) {
        return server.request_of(player)->peer().address;
    };
    const auto tell = [address_of](ft::Player player, std::string_view what) {
        const ft::Address address = address_of(player);
        say(fmt::format("host {} {} at {}", address.bytes[2], what, address.to_string()));
    };
    server.on_join([&server, address_of, tell](ft::Player player) {
        const Walker walker{.host = address_of(player).bytes[2]};
        const std::vector actors{server.world().spawn("Walker", walker),
                                 server.world().spawn("Walker", walker)};
        for (const ft::Actor& actor : actors) player.control(actor);
        tell(player, "joined with " + names_of(actors));
    });
    server.on_drop([tell](ft::Player player) { tell(player, "dropped"); });
    server.on_rejoin([tell](ft::Player player) { tell(player, "came back"); });
}

void say_who_walks(ft::World& world, std::map<ft::ActorId, int>& steps_before) {
    std::map<int, int> walking;
    for (const ft::Actor actor : world.actors<Walker>()) {
        const Walker& walker = actor.get<Walker>();
        if (std::exchange(steps_before[actor.id()], walker.steps) != walker.steps)
            ++walking[walker.host];
    }
    for (const auto& [host, actors] : walking) say(fmt::format("host {} moves {}", host, actors));
}

/// Plays until SIGTERM, then freezes the world while the clients look at it.
int serve(std::string_view address) {
    auto server =
        ft::listen(walkers(), address, {.listen = {.timeout = timeout}, .rejoin_window = 1min});
    if (!server) return fail(server.error().message);
    greet_players(*server);
    say("listening");
    const ft::Time end = std::chrono::steady_clock::now() + longest_run;
    std::map<ft::ActorId, int> steps;
    ft::Time next_look;
    const bool overran = ft::run_loop([&](ft::Time now) {
        server->update(now);
        if (now < next_look) return true;
        next_look = now + 500ms;
        say_who_walks(server->world(), steps);
        return now < end;
    });
    if (overran) return fail("nobody ended the match");

    for (const ft::Actor walker : server->world().actors<Walker>())
        walker.edit<Walker>().resting = true;
    say_world(server->world());
    return ft::run(*server, {}, {.duration = 3 * time_to_settle}) ? 0 : 1;
}

/// Returns whether the match is over.
bool play(ft::Client& client) {
    client.sample<Stick>([] { return Stick{true}; });
    bool announced = false;
    bool over = false;
    ft::run_loop([&](ft::Time now) {
        client.update(now);
        if (client.controlled().size() == 2 && !std::exchange(announced, true))
            say("controls " + names_of(client.controlled()));
        over = client.pawn() && client.pawn().get<Walker>().resting;
        return !over && !client.disconnected();
    });
    return over;
}

/// Comes back as the same player whenever the connection is lost.
int join(std::string_view address) {
    ft::ClientOptions options{.connect = {.timeout = timeout}};
    const ft::Time end = std::chrono::steady_clock::now() + longest_run;
    while (std::chrono::steady_clock::now() < end) {
        auto client = ft::connect(walkers(), address, options);
        if (!client) return fail(client.error().message);
        if (play(*client)) {
            (void)ft::run(*client, {}, {.duration = time_to_settle});
            say_world(client->world());
            const ft::ConnectionStats stats = client->stats().connection;
            say(fmt::format("lost {} of {} packets", stats.packets_lost, stats.packets_sent));
            (void)ft::run(*client);
            return 0;
        }
        if (!client->disconnected()) return fail("interrupted");
        say("disconnected: " + client->disconnected()->message());
        if (client->rejoin_secret() != ft::RejoinSecret{}) options.rejoin = client->rejoin_secret();
    }
    return fail("the match did not end");
}

}  // namespace

int main(int argc, char** argv) {
    const std::vector<std::string_view> arguments(argv + 1, argv + argc);
    if (arguments.size() == 2 && arguments[0] == "serve") return serve(arguments[1]);
    if (arguments.size() == 2 && arguments[0] == "join") return join(arguments[1]);
    return fail("this is a part of ./dev hosts, and takes serve or join, and an address");
}
