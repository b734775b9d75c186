#include "arena/game/powers.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "arena/game/hero.hpp"
#include "arena/game/level.hpp"

// Each step runs on the server, on the owner as it predicts, and there again after a correction.
// None of them has code to undo anything.

namespace arena {
namespace {

/// Hits at once what its player saw under the crosshair.
struct Shot {
    static ft::Next fire(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        const ft::Actor hero = run.avatar();
        const glm::dvec3 from = run.location();
        const glm::dvec3 to = from + aim_of(hero) * run.self().attribute("ShotRange");
        const auto hit = judged_world(run).trace(
            {.from = from,
             .to = to,
             .filter = [&](const ft::TraceHit& other) { return other.actor != hero; },
             .walls = walls_of(hero.world())});
        run.cue("Cue.Shot", {.place = hit ? hit->point : to});
        if (hit && hit->actor) run.apply("Wound", *hit);
        return run.end();
    }

    /// A real game needs only `run.seen()`. This one lets a player try what it is like without:
    /// the match is nobody's actor, so it sees the present.
    static ft::Rewind judged_world(ft::Run& run) {
        const ft::Actor hero = run.avatar();
        if (hero.role() != ft::Role::authority || !hero.input<Input>().uncompensated)
            return run.seen();
        return {run.step(), hero.world().game_state()};
    }
};

/// Stuns all who are near, unless a wall is between.
struct Shockwave {
    static ft::Next slam(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        const ft::Trace around{.from = run.location(),
                               .radius = run.self().attribute("ShockwaveRadius"),
                               .walls = walls_of(run.step().world())};
        run.cue("Cue.Shockwave", {.magnitude = around.radius});
        for (const ft::TraceHit& hit : run.seen().trace_all(around)) run.apply("Stun", hit);
        return run.end();
    }
};

/// A burst of speed the way that the hero is walking, or else aiming.
struct Dash {
    static ft::Next leap(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        const glm::dvec3 move{run.avatar().input<Input>().move, 0};
        const glm::dvec3 way = move == glm::dvec3(0) ? aim_of(run.avatar()) : glm::normalize(move);
        const double time = run.self().attribute("DashTime");
        run.push(way * run.self().attribute("DashSpeed"), time);
        run.on_server([&] { alert_sentry(run); });
        return run.wait(time);
    }

    static void alert_sentry(ft::Run& run) {
        ft::World& world = run.step().world();
        const ft::Actor sentry = world.placed("sentry");
        if (!sentry || world.tick() < sentry.get<Sentry>().loaded_at) return;
        const auto longest = static_cast<double>(ticks_of(run.avatar(), "SentryTime"));
        const auto reload = static_cast<std::int64_t>(longest * (1 + world.secret_roll()) / 2);
        sentry.edit<Sentry>().loaded_at = world.tick() + reload;
        run.apply("Zap");
    }
};

/// Lasts while its key is held and the stamina lasts.
struct Sprint {
    static ft::Next start(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        run.hold("Sprinting");
        run.hold("Exertion");
        return run.wait_release() || run.wait_below("Stamina", 0);
    }
};

/// The door is not the player's to predict, so an overlay shows it sliding until the server's does.
struct Open {
    static ft::Next pull(ft::Run& run) {
        const ft::Actor door = door_near(run.avatar());
        if (!door || !run.commit()) return run.cancel();
        const ft::Tick now = run.step().tick();
        const ft::Tick opens_at = now + door.world().ticks(Door::slide);
        const ft::Tick shuts_at = opens_at + ticks_of(run.avatar(), "DoorTime");
        door.overlay<Door>([=](Door& state) {
            if (now >= state.shuts_at) state.opens_at = opens_at;
            state.shuts_at = std::max(state.shuts_at, shuts_at);
        });
        return run.end();
    }
};

}  // namespace

void describe_powers(ft::Game& game) {
    ft::ability<Shot>(game, "Shot").step("fire", &Shot::fire);
    ft::ability<Shockwave>(game, "Shockwave").step("slam", &Shockwave::slam);
    ft::ability<Dash>(game, "Dash").step("leap", &Dash::leap);
    ft::ability<Sprint>(game, "Sprint").step("start", &Sprint::start);
    ft::ability<Open>(game, "Open").step("pull", &Open::pull);
}

}  // namespace arena
