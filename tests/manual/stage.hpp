// What the manual's samples take for granted. tools/samples.py cuts them out of the pages.
#pragma once

#include <gmock/gmock.h>

#include <cstdio>
#include <string>
#include <vector>

#include "foretick/foretick.hpp"

namespace manual {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// What the samples have asked of the game's engine since the stage was set.
inline std::vector<std::string>& calls() {
    static std::vector<std::string> calls;
    return calls;
}

inline void note(std::string call) { calls().push_back(std::move(call)); }

struct Sound {};

template <class... Details>
Sound play(const Details&... /*details*/) {
    note("play");
    return {};
}

inline void fade_out(Sound /*sound*/) { note("fade out"); }

struct Body {
    glm::vec3 position{0};
    int health = 100;
    int dashes = 1;
    bool crouched = false;
    ft::Tick ready_at{};
};

inline ft::Game new_game() { return ft::Game({.name = "manual"}); }

inline ft::Game game_with_body(ft::Game game = new_game()) {
    game.component<Body>("Body")
        .location("position", &Body::position)
        .field("health", &Body::health)
        .field("dashes", &Body::dashes)
        .field("crouched", &Body::crouched)
        .field("ready_at", &Body::ready_at);
    return game;
}

inline std::string printed_by(const std::function<void()>& action) {
    testing::internal::CaptureStdout();
    action();
    return testing::internal::GetCapturedStdout();
}

// A server with one client, 100 ms away. No sample may cause a problem.
struct Stage {
    explicit Stage(const ft::Game& game, const ft::ServerOptions& options = {})
        : bed(game, {.link = {.latency = 100ms}, .server = options}), client(bed.join()) {
        calls().clear();
    }
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() {
        for (const ft::Error& problem : bed.problems()) ADD_FAILURE() << problem.message;
    }

    template <class... Components>
    ft::Actor control(std::string_view class_name, const Components&... components) {
        const ft::Actor actor = world.spawn(class_name, components...);
        player.control(actor);
        settle();
        return actor;
    }
    void settle() { bed.run(1s); }
    [[nodiscard]] ft::Actor copy(ft::Actor actor) const { return client.world().find(actor.id()); }

    ft::TestBed bed;
    ft::Client& client;
    ft::Server& server = bed.server();
    ft::World& world = bed.world();
    ft::Player player = bed.player(client);
};

}  // namespace manual
