#include <gtest/gtest.h>

#include <algorithm>

#include <glm/vec2.hpp>

#include "foretick/movement/mover.hpp"
#include "foretick/session/test_bed.hpp"

namespace {

using namespace std::chrono_literals;

struct Input {
    glm::vec2 stick{0};
    bool jump = false;
};

/// The manual's first example.
ft::Game walkers(int tick_rate = 60, const ft::MoverOptions& options = {}) {
    ft::Game game({.name = "walkers", .tick_rate = tick_rate});
    game.input<Input>()
        .field("stick", &Input::stick, ft::unit_range)
        .field("jump", &Input::jump, ft::press);
    ft::describe_mover(game, options);
    game.actor<ft::Mover>("Hero").on_input([](ft::Actor hero, const Input& input, ft::Step& step) {
        ft::move(hero, {.move = {input.stick, 0}, .jump = input.jump}, step);
    });
    return game;
}

/// All that is east of x = 3 is solid.
class Cliff final : public ft::Collision {
public:
    [[nodiscard]] std::optional<Contact> sweep(const Body& body, glm::dvec3 motion) const override {
        if (motion.x <= std::max(0.0, gap(body))) return std::nullopt;
        return Contact{std::max(0.0, gap(body)) / motion.x, {-1, 0, 0}, {}};
    }

    [[nodiscard]] std::optional<Overlap> overlap(const Body& body) const override {
        if (gap(body) >= 0) return std::nullopt;
        return Overlap{-gap(body), {-1, 0, 0}};
    }

private:
    static double gap(const Body& body) { return 3 - body.radius - body.feet.x; }
};

TEST(Hosting, AMonsterMeetsTheHostsOwnCollision) {
    Cliff cliff;
    ft::TestBed bed(walkers());
    bed.world().set_context<ft::Collision>(cliff);
    const ft::Actor monster =
        bed.world().spawn("Hero", ft::Mover{.shape = {.space = ft::MoveSpace::top_down}});
    monster.drive(Input{.stick = {1, 0}});
    bed.run(1s);
    EXPECT_NEAR(monster.location()->x, 2.599, 1e-9);
}

TEST(Hosting, AJumpIsAsHighAtEveryTickRate) {
    for (const int tick_rate : {20, 60, 240, 1000}) {
        ft::TestBed bed(walkers(tick_rate));
        const ft::Actor monster = bed.world().spawn("Hero");
        monster.drive(Input{.jump = true});
        bed.run_ticks(tick_rate * 7 / 20);
        EXPECT_NEAR(monster.location()->z, 1.226, 1e-9) << tick_rate << " Hz";
    }
}

TEST(Hosting, OthersGetTheVelocityOnRequest) {
    ft::TestBed bed(walkers(60, {.share_velocity = true}));
    const ft::Actor monster = bed.world().spawn("Hero");
    monster.drive(Input{.stick = {0, 1}});
    const ft::Client& viewer = bed.join();
    bed.run(1s);
    EXPECT_NEAR(viewer.world().find(monster.id()).get<ft::Mover>().velocity.y, 6, 1e-9);
}

}  // namespace
