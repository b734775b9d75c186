#include <cmath>
#include <limits>
#include <numbers>

#include <glm/ext/quaternion_trigonometric.hpp>

#include "foretick/core/random.hpp"
#include "movement/course.hpp"

namespace course {
namespace {

constexpr double half_width = 7;
constexpr double roof = 8;

/// A solid as the test knows it, to judge the library's answers by arithmetic of its own.
struct Block {
    Metres centre;
    Metres half;
    bool ramp = false;
    double angle = 0;
    Metres axis{0, 0, 1};

    [[nodiscard]] bool holds_any(const std::vector<Metres>& points) const {
        const glm::dquat back = angleAxis(-angle, axis);
        for (const Metres point : points) {
            const Metres at = back * (point - centre) / half;
            const bool in_box = std::abs(at.x) < 1 && std::abs(at.y) < 1 && std::abs(at.z) < 1;
            if (in_box && (!ramp || at.z < at.x)) return true;
        }
        return false;
    }
};

std::vector<Block> random_blocks(ft::Random& random) {
    std::vector<Block> blocks;
    while (blocks.size() < 24) {
        const auto size = [&] { return random.between(0.1, 1.6); };
        const auto spot = [&] { return random.between(-half_width, half_width); };
        Block block{{spot(), spot(), random.between(-1, 2.5)}, {size(), size(), size()}};
        block.ramp = random.chance(0.5);
        if (random.chance(0.6)) block.angle = random.between(0, 2 * std::numbers::pi);
        if (random.chance(0.3)) block.axis = normalize(Metres{spot(), spot(), spot()});
        blocks.push_back(block);
    }
    return blocks;
}

/// Points on the rims, the side and the axis of a body.
std::vector<Metres> points_of(Metres feet, double height) {
    std::vector<Metres> points;
    for (const double share : {0.0, 0.5, 1.0}) {
        const Metres middle = feet + Metres{0, 0, height * share};
        points.push_back(middle);
        for (int i = 0; i < 9; ++i)
            points.push_back(middle + 0.4 * Metres{std::cos(i * 0.7), std::sin(i * 0.7), 0});
    }
    return points;
}

class Solids : public Course {
protected:
    /// In a closed room with thin walls.
    static std::vector<ft::Solid> solids_of(const std::vector<Block>& blocks) {
        std::vector<ft::Solid> solids{ground(), box({-9, -9, roof}, {9, 9, roof + 0.01})};
        for (const double side : {-half_width - 0.01, half_width}) {
            solids.push_back(box({side, -9, 0}, {side + 0.01, 9, roof}));
            solids.push_back(box({-9, side, 0}, {9, side + 0.01, roof}));
        }
        for (const Block& block : blocks) {
            const ft::Solid solid =
                (block.ramp ? ramp : box)(block.centre - block.half, block.centre + block.half);
            solids.push_back(solid.turned(angleAxis(block.angle, direction(block.axis))));
        }
        return solids;
    }

    static bool is_clear(ft::Actor actor, const std::vector<Block>& blocks) {
        const Metres feet = where(actor);
        const double height = actor.get<ft::Mover>().crouching ? 1.1 : 1.8;
        const std::vector<Metres> points = points_of(feet, height);
        for (const Block& block : blocks) {
            const bool close = length(block.centre - points[10]) < length(block.half) + 1;
            if (close && block.holds_any(points)) return false;
        }
        return std::max(std::abs(feet.x), std::abs(feet.y)) <= half_width - 0.4 && feet.z >= 0 &&
               feet.z + height <= roof;
    }

    static Keys random_keys(ft::Random& random) {
        return {random.between(-1, 1), random.between(-1, 1), random.chance(0.3),
                random.chance(0.5),    random.chance(0.2),    random.chance(0.1)};
    }

    static void shove(ft::Actor actor, ft::Step& step) {
        ft::Random random(static_cast<std::uint64_t>(step.tick().number));
        const Metres speed{random.between(-40, 40), random.between(-40, 40), random.between(-9, 9)};
        actor.edit<ft::Mover>().add_force(
            {offset(speed), step.tick() + 8, static_cast<ft::Force::Kind>(random.below(3))});
    }
};
INSTANTIATE_TEST_SUITE_P(In, Solids, testing::ValuesIn(settings()));

TEST_P(Solids, AMoverNeverEndsUpInsideOneAndIsNeverCorrected) {
    start({ground()});
    action = shove;
    for (std::uint64_t seed = 1; seed <= 8; ++seed) {
        ft::Random random(seed + 100 * GetParam().name.size());
        const std::vector<Block> blocks = random_blocks(random);
        play({}, 60);
        for (ft::SolidWorld& world : solid_worlds) ASSERT_TRUE(world.set(solids_of(blocks)));
        ft::teleport(hero, place({0, 0, 6}));
        catch_up();

        double travelled = 0;
        Keys keys;
        for (int tick = 0; tick < 1200; ++tick) {
            if (random.chance(0.08)) keys = random_keys(random);
            const Metres before = position();
            play(keys);
            keys.act = false;
            travelled += length(position() - before);
            ASSERT_TRUE(is_clear(client->pawn(), blocks)) << "seed " << seed << ", tick " << tick;
            ASSERT_FALSE(moves.back().crushed) << "seed " << seed << ", tick " << tick;
        }
        EXPECT_GT(travelled, 20) << "seed " << seed;
        EXPECT_EQ(corrections(), 0U) << "seed " << seed;
    }
}

TEST_P(Solids, ABadOneIsNamedAndChangesNothing) {
    start({ground()});
    const auto refusal = [&](const ft::Solid& solid) {
        const ft::Result<> result = solid_worlds.front().set({box({0, 0, 5}, {1, 1, 6}), solid});
        return result ? "" : result.error().message;
    };
    const double endless = std::numeric_limits<double>::infinity();
    EXPECT_EQ(refusal(box({0, 0, 0}, {1, 0, 1})), "solid 1 is flat");
    EXPECT_EQ(refusal(box({0, 0, 0}, {1, endless, 1})), "solid 1 has a corner that is not finite");
    EXPECT_EQ(refusal(ground().turned({0, 0, 0, 0})), "solid 1 has no valid rotation");
    EXPECT_EQ(refusal(ft::Solid::ramp({0, 0, 0}, {1, 1, 1}, GetParam().up)),
              "solid 1 is a ramp along the up axis");
    EXPECT_FALSE(solid_worlds.front().set(ft::Actor{}, {ground()}));
}

TEST_P(Solids, ARectangleIsAWallFromAboveOrFromTheSide) {
    const bool from_above = GetParam().up == ft::Axis::z;
    const ft::Solid wall = ft::Solid::rectangle(place({2, -5, -5}), place({3, 5, 5}));
    const ft::MoveSpace space = from_above ? ft::MoveSpace::top_down : ft::MoveSpace::side_on;
    start({ground(), wall}, {0, 0, 0}, {.shape = {.space = space}});
    play({.east = 1}, 60);
    EXPECT_TRUE(near(position(), {1.6 - skin, 0, from_above ? 0 : skin}));
}

}  // namespace
}  // namespace course
