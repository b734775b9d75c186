#include "arena/game/hero.hpp"
#include "arena/game/level.hpp"
#include "arena/game/powers.hpp"

// A predicted spawn: it leaves its caster's hand at once, and is matched with the server's later.

namespace arena {
namespace {

using namespace std::chrono_literals;

struct Cast {
    static ft::Next hurl(ft::Run& run) {
        if (!run.commit()) return run.cancel();
        const ft::Actor hero = run.avatar();
        const glm::dvec3 velocity = aim_of(hero) * run.self().attribute("FireballSpeed");
        run.spawn("Fireball", Fireball{run.location(), velocity, hero.id()});
        return run.end();
    }
};

void fly(ft::Actor actor, ft::Step& step) {
    Fireball& ball = actor.edit<Fireball>();
    const ft::Actor caster = step.world().find(ball.caster);
    if (!caster) return actor.destroy();
    const ft::Trace path{.from = ball.position,
                         .to = ball.position + ball.velocity * double{step.seconds()},
                         .radius = Fireball::radius,
                         .walls = walls_of(step.world())};
    const auto hit = ft::Rewind(step, caster).trace(path);
    ball.position = hit ? hit->point : *path.to;
    if (!hit) return;
    ft::abilities(caster).cue("Cue.Blast", {.place = hit->point});
    ft::abilities(hit->actor)
        .apply("Scorch", {.instigator = caster, .cause = actor, .hit = ft::hit_of(*hit)});
    actor.destroy();
}

}  // namespace

void describe_fireball(ft::Game& game) {
    game.component<Fireball>("Fireball")
        .location("position", &Fireball::position, metres)
        .field("velocity", &Fireball::velocity, ft::when::autonomous)
        .field("caster", &Fireball::caster, ft::when::autonomous);
    game.actor<Fireball>("Fireball", {.remote_role = ft::Role::autonomous_proxy, .lifespan = 2s})
        .on_tick(fly);
    ft::ability<Cast>(game, "Fireball").step("hurl", &Cast::hurl);
}

}  // namespace arena
