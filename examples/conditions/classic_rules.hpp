#pragma once

// Three replication rules from the first Unreal, and a scene that shows who gets what under them.

#include <chrono>
#include <string>
#include <vector>

#include <foretick/foretick.hpp>

namespace classic {

enum class DrawType { sprite, mesh };

struct Thing {
    DrawType draw_type = DrawType::sprite;
    bool simulated_pawn = false;
    bool mover = false;
    int ambient_sound = 0;
    int animation = 0;
    int velocity = 0;
};

inline ft::Game game() {
    using ft::Role;
    using namespace ft::when;
    const ft::Condition mesh = is(&Thing::draw_type, DrawType::mesh);
    const ft::Condition simulated_pawn = is(&Thing::simulated_pawn, true);
    const ft::Condition mover = is(&Thing::mover, true);

    ft::Game game({.name = "conditions"});
    game.component<Thing>("Thing")
        .field("ambient_sound", &Thing::ambient_sound, role == Role::authority)
        .field("animation", &Thing::animation, mesh && remote_role < Role::simulated_proxy)
        .field("velocity", &Thing::velocity,
               (remote_role == Role::simulated_proxy && (initial || simulated_pawn)) || mover);
    game.actor<Thing>("Thing");
    return game;
}

// The server sets all three fields to `first` before anybody sees them, and later to `latest`.
inline constexpr int nothing = 0;
inline constexpr int first = 1;
inline constexpr int latest = 2;

/// What one viewer has of one actor.
struct Sighting {
    std::string actor;
    std::string viewer;
    int ambient_sound = nothing;
    int animation = nothing;
    int velocity = nothing;

    friend bool operator==(const Sighting&, const Sighting&) = default;
};

/// What the rules call for.
inline std::vector<Sighting> expected() {
    return {{"torch", "player", latest, nothing, nothing},
            {"torch", "watcher", latest, nothing, nothing},
            {"statue", "player", latest, latest, nothing},
            {"statue", "watcher", latest, latest, nothing},
            {"lift", "player", latest, latest, latest},
            {"lift", "watcher", latest, latest, latest},
            {"rocket", "player", latest, nothing, first},
            {"rocket", "watcher", latest, nothing, first},
            {"pawn", "player", latest, nothing, nothing},
            {"pawn", "watcher", latest, nothing, latest}};
}

struct Prop {
    std::string name;
    ft::Actor actor;
};

inline std::vector<Prop> set_scene(ft::World& world, ft::Player player) {
    std::vector<Prop> props;
    const auto place = [&](const char* name, ft::Role remote_role, const Thing& thing) {
        props.push_back({name, world.spawn("Thing", thing)});
        props.back().actor.set_remote_role(remote_role);
    };
    place("torch", ft::Role::dumb_proxy, {.draw_type = DrawType::sprite});
    place("statue", ft::Role::dumb_proxy, {.draw_type = DrawType::mesh});
    place("lift", ft::Role::dumb_proxy, {.draw_type = DrawType::mesh, .mover = true});
    place("rocket", ft::Role::simulated_proxy, {.draw_type = DrawType::mesh});
    place("pawn", ft::Role::simulated_proxy, {.draw_type = DrawType::mesh, .simulated_pawn = true});
    player.control(props.back().actor);
    return props;
}

/// Plays the scene to a player, who controls the pawn, and to a watcher.
inline std::vector<Sighting> play(const ft::TestBedOptions& options = {}) {
    ft::TestBed bed(game(), options);
    const ft::Client& player = bed.join();
    const ft::Client& watcher = bed.join();
    const std::vector<Prop> props = set_scene(bed.world(), bed.player(player));
    for (const int value : {first, latest}) {
        for (const Prop& prop : props) {
            Thing& thing = prop.actor.edit<Thing>();
            thing.ambient_sound = thing.animation = thing.velocity = value;
        }
        bed.run(std::chrono::seconds(2));
    }

    std::vector<Sighting> sightings;
    for (const Prop& prop : props) {
        for (const ft::Client* client : {&player, &watcher}) {
            const ft::Actor copy = client->world().find(prop.actor.id());
            const Thing thing = copy ? copy.get<Thing>() : Thing{};
            sightings.push_back({prop.name, client == &player ? "player" : "watcher",
                                 thing.ambient_sound, thing.animation, thing.velocity});
        }
    }
    return sightings;
}

}  // namespace classic
