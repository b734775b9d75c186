#include "range.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "kit.hpp"

namespace {

using namespace std::chrono_literals;
using glm::dvec3;

constexpr dvec3 eye{0, 0, 1.6};
constexpr double reach = 100;

constexpr double target_radius = 0.4;
constexpr double target_speed = 6;
constexpr double shortest_leg = 0.3;  // Seconds.
constexpr double longest_leg = 1;
constexpr double half_lane = 8;

// A bot's habits, as how often in a second.
constexpr double changes_of_course = 1.5;
constexpr double jumps = 0.5;
constexpr double trigger_pulls = 2;
constexpr double changes_of_pace = 0.5;
constexpr double dashes = 0.3;
// In radians a tick. The least is ten steps of a 16-bit angle.
constexpr double least_turn = 0.001;
constexpr double most_turn = 0.05;

struct Gun {
    std::uint64_t hits = 0;  ///< On the server.
};

struct Strafer {
    dvec3 position{0, 25, 4};
    double velocity = target_speed;
    ft::Tick turns_at;
    ft::Random dice;
};

void strafe(ft::Actor actor, ft::Step& step) {
    Strafer& target = actor.edit<Strafer>();
    if (step.tick() >= target.turns_at) {
        target.velocity = -target.velocity;
        const bool strays = target.position.x * target.velocity > half_lane * target_speed;
        const double leg = strays ? shortest_leg : target.dice.between(shortest_leg, longest_leg);
        target.turns_at = step.tick() + step.world().ticks(ft::from_seconds(leg));
    }
    target.position.x += target.velocity / tick_rate;
}

void shoot(ft::Actor self, const Input& input, ft::Step& step) {
    const ft::Rewind seen(step, self);
    const std::optional<ft::Pose> pose = seen.pose(self);
    if (!pose) return;
    const dvec3 from = pose->position + eye;
    const dvec3 aim{std::cos(input.yaw) * std::cos(input.pitch),
                    std::sin(input.yaw) * std::cos(input.pitch), std::sin(input.pitch)};
    if (seen.trace({.from = from, .to = from + aim * reach})) ++self.edit<Gun>().hits;
    ft::abilities(self).apply("Recoil");
}

void play(ft::Actor self, const Input& input, ft::Step& step) {
    if (input.fire) shoot(self, input, step);
    const dvec3 ahead{std::cos(input.yaw), std::sin(input.yaw), 0};
    const dvec3 right{ahead.y, -ahead.x, 0};
    ft::move(self,
             {.move = ahead * input.forward + right * input.right,
              .facing = input.yaw,
              .jump = input.jump},
             step);
}

ft::Game describe() {
    ft::Game game({.name = "feel", .tick_rate = tick_rate});
    game.input<Input>()
        .field("forward", &Input::forward, ft::unit_range)
        .field("right", &Input::right, ft::unit_range)
        .field("yaw", &Input::yaw, ft::Angle{.bits = 16})
        .field("pitch", &Input::pitch, ft::Angle{.bits = 16})
        .field("jump", &Input::jump, ft::press)
        .field("fire", &Input::fire, ft::press);
    ft::describe_mover(game);
    describe_kit(game);
    game.component<Gun>("Gun");
    game.component<Strafer>("Strafer").location("position", &Strafer::position,
                                                ft::Fixed{.min = -100, .max = 100, .step = 0.01});
    game.actor<ft::Mover, ft::Abilities, Gun, Blasts>("Player").on_input(play);
    game.actor<Strafer>("Target").on_tick(strafe).hitbox(
        "body", ft::HitShape::sphere({0, 0, 0}, target_radius));
    return game;
}

std::vector<ft::Solid> pen() {
    using ft::Solid;
    return {Solid::box({-11, -11, -1}, {11, 11, 0}),
            Solid::box({-11, -11, 0}, {-10, 11, 4}),
            Solid::box({10, -11, 0}, {11, 11, 4}),
            Solid::box({-11, -11, 0}, {11, -10, 4}),
            Solid::box({-11, 10, 0}, {11, 11, 4}),
            Solid::box({3, 3, 0}, {8, 8, 0.3}),
            Solid::box({4, 4, 0}, {7, 7, 0.6}),
            Solid::box({-7, 3, 0}, {-5, 5, 1}),
            Solid::box({4, -7, 0}, {6, -5, 1}),
            Solid::ramp({-2, -7, 0}, {-6, -4, 1.5}, ft::Axis::x),
            Solid::ramp({-3, 5, 0}, {0, 9, 1}, ft::Axis::y)};
}

}  // namespace

Bot::Bot(ft::Client& client, std::uint64_t seed) : client_(client), dice_(seed) {
    client.sample<Input>([this](ft::Actor self) { return read(self); });
}

/// It is asked on every update, and makes up its mind once for each tick.
Input Bot::read(ft::Actor self) {
    const ft::Tick tick = self.world().tick();
    if (std::exchange(decided_after_, tick) != tick) decide(self);
    if (input_.fire) aim_at_target(self);
    return input_;
}

void Bot::decide(ft::Actor self) {
    const auto happens = [&](double per_second) { return dice_.chance(per_second / tick_rate); };
    const auto key = [&] { return static_cast<double>(dice_.below(3)) - 1; };
    if (happens(changes_of_course)) {
        input_.forward = key();
        input_.right = key();
        turning_ = dice_.between(-most_turn, most_turn);
    }
    input_.yaw += std::copysign(least_turn, turning_) + turning_ * dice_.between(0.5, 1);
    input_.pitch += std::copysign(dice_.between(least_turn, most_turn), -input_.pitch);
    input_.jump = happens(jumps);
    const ft::AbilitySystem abilities = ft::abilities(self);
    if (happens(changes_of_pace))
        abilities.active("Sprint") ? abilities.release("Sprint") : abilities.press("Sprint");
    if (happens(dashes)) abilities.activate("Dash");
    const auto targets = client_.world().actors<Strafer>();
    input_.fire = happens(trigger_pulls) && armed_ && targets.begin() != targets.end();
    if (input_.fire) ++shots_;
}

void Bot::aim_at_target(ft::Actor self) {
    const dvec3 from = self.get<ft::Mover>().position + eye;
    for (const ft::Actor target : client_.view().actors<Strafer>()) {
        const dvec3 way = target.get<Strafer>().position - from;
        input_.yaw = std::atan2(way.y, way.x);
        input_.pitch = std::atan2(way.z, std::hypot(way.x, way.y));
    }
}

Range::Range(const ft::TestBedOptions& options, int players) : bed(describe(), options) {
    ft::Random seeds(options.seed);
    bed.world().spawn("Target", Strafer{.dice = ft::Random(seeds.next())});
    bed.server().on_join([this](ft::Player player) {
        const ft::Actor actor = bed.world().spawn("Player");
        hand_out_kit(actor);
        player.control(actor);
    });
    for (int i = 0; i < players; ++i) bots.emplace_back(bed.add_client(), seeds.next());
}

ft::Result<> Range::begin() {
    pens.emplace_back(bed.world());
    for (const Bot& bot : bots) pens.emplace_back(bot.client().world());
    for (ft::SolidWorld& each : pens) {
        if (ft::Result<> built = each.set(pen()); !built) return built;
    }
    const auto steers = [](const Bot& bot) { return static_cast<bool>(bot.client().pawn()); };
    if (bed.run_until([&] { return std::ranges::all_of(bots, steers); }, 30s)) return {};
    return ft::failure(ft::ErrorCode::disconnected, "a player could not join");
}

ft::Result<> Range::check() const {
    if (!bed.problems().empty()) return tl::unexpected(bed.problems().front());
    for (const Bot& bot : bots) {
        if (const std::optional<ft::Disconnect>& why = bot.client().disconnected())
            return ft::failure(ft::ErrorCode::disconnected, why->message());
    }
    return {};
}

std::uint64_t Range::hits() {
    std::uint64_t hits = 0;
    for (const ft::Actor player : bed.world().actors<Gun>()) hits += player.get<Gun>().hits;
    return hits;
}
