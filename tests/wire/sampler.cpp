// The match whose bytes are pinned. It uses no function of libm but the square root, and draws no
// two random numbers in one expression, so that every compiler plays it alike.

#include <fmt/ranges.h>

#include <glm/gtc/quaternion.hpp>
#include <map>

#include "wire/tape.hpp"

namespace wire {
namespace {

using namespace std::chrono_literals;
using ft::Actor;
using Blob = std::vector<std::uint8_t>;

constexpr double step = 1.0 / 1024;

struct Body {
    glm::dvec3 position{0};
    glm::dquat turn{1, 0, 0, 0};
    double heading = 0;
    int laps = 0;
};
struct Cargo {
    bool sealed = false;
    std::int8_t tiny = 0;
    std::uint64_t huge = 0;
    float single = 0;
    double twice = 0;
    ft::Tick since;
    ft::ActorId maker;
    std::string label;
    Blob load;
    std::vector<int> list;
    std::optional<std::map<int, int>> maybe;
    std::map<int, int> slots;
    std::array<std::uint8_t, 17> row{};
};
struct Shield {
    int strength = 0;
};
struct Input {
    glm::dvec2 move{0};
    bool jump = false;
};
template <int>
struct Word {
    int number = 0;
};
using Fire = Word<0>;
using Steer = Word<1>;
using Ask = Word<2>;
using Tell = Word<3>;
using Ping = Word<4>;
using Bang = Word<5>;
using Join = Word<6>;

struct Zone {
    int number = 0;
};
void describe(ft::Struct<Zone>& zone) { zone.field("number", &Zone::number); }

struct Beam {
    int pulses = 0;
    ft::Next start(ft::Run& run) {
        pulses = 3;
        if (!run.commit()) return run.cancel();
        run.play_montage("Cast");
        run.hold_cue("Cue.Hum", {.magnitude = 0.1, .place = glm::dvec3(1, 2.5, -3)});
        run.cue("Cue.Zap", {.magnitude = run.roll()});
        return run.wait(300ms) || run.wait_above("Mana", 500);
    }
};

void note(Actor actor, std::int64_t tick, std::string_view name, const std::string& value) {
    actor.world().context<Tape>()->facts.push_back(fmt::format(
        "({}, ({}, {}), '{}', {})", tick, actor.id().index, actor.id().generation, name, value));
}

/// For what the wire ties to no actor.
void note(ft::World& world, std::int64_t tick, std::string_view name, int number) {
    world.context<Tape>()->facts.push_back(fmt::format("({}, (), '{}', [{}])", tick, name, number));
}

template <class... Values>
void hold(Actor actor, std::string_view name, fmt::format_string<Values...> form, Values&&... all) {
    note(actor, actor.tick().number, name, fmt::format(form, std::forward<Values>(all)...));
}

void note_abilities(Actor actor) {
    const auto items = [](const auto& map, const auto& text) {
        std::string all;
        for (const auto& [key, item] : map)
            all += fmt::format("{}: {{{}}}, ", static_cast<std::int64_t>(key), text(item));
        return "{" + all + "}";
    };
    const ft::Abilities& it = actor.get<ft::Abilities>();
    hold(actor, "Abilities.attributes", "{}", items(it.attributes, [](const auto& each) {
             return fmt::format("'base': {}", each.base);
         }));
    hold(actor, "Abilities.effects", "{}", items(it.effects, [](const auto& each) {
             return fmt::format("'rule': {}, 'stacks': {}, 'duration': {}, 'level': {}", each.rule,
                                each.stacks, each.duration, each.level);
         }));
    hold(actor, "Abilities.runs", "{}", items(it.runs, [](const auto& each) {
             return fmt::format("'key': {}, 'began': {}, 'due': {}", each.key.current,
                                each.began.number, each.due.number);
         }));
    hold(actor, "Abilities.cooldowns", "{}", items(it.cooldowns, [](const auto& each) {
             return fmt::format("'full': {}, 'length': {}", each.full.number, each.length);
         }));
}

void note_state(Actor actor) {
    if (actor.has<ft::Abilities>()) note_abilities(actor);
    hold(actor, "Shield.strength", "{}", actor.has<Shield>() ? actor.get<Shield>().strength : 0);
    if (actor.has<Body>()) {
        const auto& [at, turn, heading, laps] = actor.get<Body>();
        hold(actor, "Body.position", "[{}, {}, {}]", at.x, at.y, at.z);
        hold(actor, "Body.turn", "[{}, {}, {}, {}]", turn.x, turn.y, turn.z, turn.w);
        hold(actor, "Body.heading", "{}", heading);
        hold(actor, "Body.laps", "{}", laps);
    }
    if (!actor.has<Cargo>()) return;
    const Cargo& it = actor.get<Cargo>();
    hold(actor, "Cargo.sealed", "{:d}", it.sealed);
    hold(actor, "Cargo.tiny", "{}", it.tiny);
    hold(actor, "Cargo.huge", "{}", it.huge);
    hold(actor, "Cargo.single", "{}", it.single);
    hold(actor, "Cargo.twice", "{}", it.twice);
    hold(actor, "Cargo.since", "{}", it.since.number);
    hold(actor, "Cargo.maker", "({}, {})", it.maker.index, it.maker.generation);
    hold(actor, "Cargo.label", "'{}'", it.label);
    hold(actor, "Cargo.load", "'{:02x}'", fmt::join(it.load, ""));
    hold(actor, "Cargo.list", "{}", it.list);
    hold(actor, "Cargo.maybe", "[{}]", it.maybe ? fmt::format("{}", *it.maybe) : "");
    hold(actor, "Cargo.slots", "{}", it.slots);
    hold(actor, "Cargo.row", "{}", it.row);
}

ft::Rules rules() {
    return {
        .tags = {"Cue.Hum", "Cue.Zap", "State.Warm", "Event.Go"},
        .redirects = {{"State.Hot", "State.Warm"}},
        .curves = {{"Power", {{1, 0.5}, {2, 0.7}}}},
        .attributes = {{.name = "Mana", .base = 100, .min = 0}, {.name = "Armour"}},
        .effects = {{.name = "Ward",
                     .duration = 500ms,
                     .modifiers = {{"Armour", ft::Op::add, ft::from_caller("Size")}},
                     .stacking = ft::Stacking{.limit = 3},
                     .grants = {"State.Warm"},
                     .needs = {.none_of = {{.all = {"Event.Go"}}}}},
                    {.name = "Judge", .executions = {{"Judge"}}}},
        .abilities = {{.name = "Beam", .cost = {{"Mana", ft::from_curve("Power")}}, .cooldown = 1s},
                      {.name = "Reflex",
                       .policy = ft::AbilityPolicy::server_initiated,
                       .triggers = {{"Event.Go"}},
                       .steps = {{.amount = 100ms}}}},
        .montages = {{"Cast", 0.5, {{.name = "All"}}, {{"Peak", 0.25}}}}};
}

void describe_fields(ft::Game& game) {
    const ft::Range small{-10, 1000};
    game.component<Body>("Body")
        .location("position", &Body::position, ft::Fixed{-64, 64, step})
        .field("turn", &Body::turn, ft::Rotation{step})
        .field("heading", &Body::heading, ft::Angle{10, 1})
        .field("laps", &Body::laps, small, ft::unpredicted);
    game.component<Cargo>("Cargo")
        .field("sealed", &Cargo::sealed)
        .field("tiny", &Cargo::tiny)
        .field("huge", &Cargo::huge)
        .field("single", &Cargo::single)
        .field("twice", &Cargo::twice)
        .field("since", &Cargo::since)
        .field("maker", &Cargo::maker)
        .field("label", &Cargo::label, ft::MaxBytes{20})
        .field("load", &Cargo::load, ft::MaxBytes{6000}, ft::when::is(&Cargo::sealed, false),
               ft::WhenHidden::reset)
        .field("list", &Cargo::list, ft::List{4, small})
        .field("maybe", &Cargo::maybe, ft::Keyed{2, small})
        .field("slots", &Cargo::slots, ft::Keyed{8, small})
        .field("row", &Cargo::row);
    game.component<Shield>("Shield").field("strength", &Shield::strength, small);
    game.input<Input>()
        .field("move", &Input::move, ft::Fixed{-1, 1, step})
        .field("jump", &Input::jump, ft::press);
    game.command<Fire>("Fire").field("number", &Fire::number, small);
    game.command<Steer>("Steer").field("number", &Steer::number, small);
    game.rpc<Ask>("Ask").field("number", &Ask::number, small);
    game.rpc<Tell>("Tell", {.to = ft::To::owner}).field("number", &Tell::number, small);
    game.rpc<Ping>("Ping", {ft::To::all, false}).field("number", &Ping::number, small);
    game.event<Bang>("Bang").field("number", &Bang::number, small);
    game.join_message<Join>().field("number", &Join::number, small);
}

bool is_first_guess(Actor actor, const ft::Step& now) {
    return actor.role() == ft::Role::autonomous_proxy && !now.resimulating();
}

void walk(Actor hero, const Input& input, ft::Step& now) {
    hero.edit<Body>().position += glm::dvec3(input.move, input.jump ? 1 : 0) / 16.0;
    if (is_first_guess(hero, now))
        hold(hero, "Input", "[[{}, {}], {:d}]", input.move.x, input.move.y, input.jump);
}

ft::Verdict fire(Actor hero, const Fire& order, ft::Step& now) {
    if (is_first_guess(hero, now)) note(now.world(), now.stamp().number, "Fire", order.number);
    if (order.number < 0 && hero.role() == ft::Role::authority) return ft::Verdict::rejected;
    now.world().spawn("Shot", hero.get<Body>()).set_lifespan(400ms);
    hero.emit(Bang{order.number});
    hold(hero, "Bang", "[{}]", order.number);
    now.world().placed("Gate").overlay<Cargo>([](Cargo& cargo) { ++cargo.tiny; });
    return ft::Verdict::accepted;
}

ft::Verdict steer(Actor shot, const Steer& order, ft::Step& now) {
    if (is_first_guess(shot, now)) note(now.world(), now.stamp().number, "Steer", order.number);
    shot.edit<Body>().heading = order.number * step;
    return ft::Verdict::accepted;
}

Blob noise(std::size_t size) {
    ft::Random random(size);
    Blob bytes(size);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random.next());
    return bytes;
}

/// Each drone wanders by an amount of its own, so that every width of residual is needed.
void fly(Actor drone, std::int64_t age) {
    const std::uint32_t habit = drone.id().index % 12;
    if (habit == 0 && age > 60) return;  // It cools.
    ft::Random random(static_cast<std::uint64_t>(age) * 1000 + drone.id().index);
    Body& body = drone.edit<Body>();
    const double reach = (1U << habit) * step / 4;
    for (int i = 0; i < 3; ++i) body.position[i] += step * 5 + random.between(-reach, reach);
    if (habit % 3 == 1) body.heading = static_cast<double>(age * 37 % 1024) * step;
    if (habit == 2 || (habit == 3 && age > 80) || age % 50 == 0) ++body.laps;
    if (habit % 4 != 1) return;
    body.turn = glm::normalize(body.turn * glm::dquat(1, 0.11, random.between(0, 0.01), -0.07));
    const std::array parts{body.turn.x, body.turn.y, body.turn.z, body.turn.w};
    if (std::ranges::max(parts, {}, [](double part) { return std::abs(part); }) < 0)
        body.turn = -body.turn;
}

void direct_cargo(Actor actor, std::int64_t age, std::size_t load) {
    Cargo& cargo = actor.edit<Cargo>();
    if (age == 10) {
        cargo = {.tiny = -7,
                 .huge = 0xfedc'ba98'7654'3210,
                 .single = 1.5F,
                 .twice = -0.1,
                 .since = actor.tick() - 3,
                 .maker = actor.id(),
                 .label = "Größe",
                 .load = noise(5),
                 .list = {-10, 1000},
                 .maybe = std::map<int, int>{{4, 2}},
                 .slots = {{-3, 1}, {2, 5}, {9, 8}, {70, 9}}};
        cargo.row.back() = 200;
    }
    if (age == 40) cargo.slots[4] = 6;
    if (age == 60) cargo.slots.erase(2);
    if (age == 100) cargo.load = noise(load);
    if (age == 150) cargo.sealed = true;
}

void direct_hero(Actor hero, std::int64_t age) {
    const ft::AbilitySystem system = ft::abilities(hero);
    if (age == 2) {
        system.grant("Beam");
        system.grant("Reflex");
    }
    if (age == 30) {
        system.apply("Ward", {.level = 2,
                              .instigator = hero,
                              .hit = ft::Hit{hero.id(), {1, 2, 3}, {0, 0, 1}},
                              .data = ft::UserData::of(Zone{4}),
                              .values = {{"Size", 7}},
                              .modifiers = {{"Mana", ft::Op::multiply, 1.25}}});
    }
    if (age == 70) system.send_event("Event.Go", {.magnitude = 2});
    if (age % 40 != 20) return;
    const int number = static_cast<int>(age);
    if (hero.call(Tell{number})) hold(hero, "Tell", "[{}]", number);
    if (hero.call(Ping{number})) hold(hero, "Ping", "[{}]", number);
}

void direct_drone(Actor drone, std::int64_t age) {
    const std::uint32_t index = drone.id().index;
    if (index == 6 && age == 50) drone.add(Shield{9});
    if (index == 6 && age == 90) drone.remove<Shield>();
    if (index == 7) drone.set_switch("hidden", age > 110 && age < 130);
    if (index == 10) drone.set_switch("far", age > 65 && age < 85);
    if (index == 10 && age == 66 && drone.call(Ping{10})) hold(drone, "Ping", "[10]");
    if (index == 8 && age >= 120) return drone.tear_off();
    if (index == 9 && age == 125) return drone.destroy();
    fly(drone, age);
}

}  // namespace

ft::Game sampler() {
    ft::Game game({.name = "sampler", .tick_rate = 60});
    describe_fields(game);
    ft::describe_abilities(game).rules(rules()).execution("Judge", [](ft::Execution&) {});
    ft::ability<Beam>(game, "Beam").field("pulses", &Beam::pulses).step("start", &Beam::start);
    game.actor<Body, Cargo, ft::Abilities>("Hero").on_input(walk).on_command(fire);
    game.actor<Body>("Drone", {.visible = !ft::when::switched("hidden"),
                               .relevant = !ft::when::switched("far"),
                               .grace = {}})
        .optional<Shield>();
    game.actor<Body>("Shot").on_command(steer);
    game.actor<Cargo>("Crate");
    game.level("Yard").place("Gate", "Crate", ft::Placement::destructible, Cargo{});
    game.level("Cellar");
    game.system(ft::Phase::movement, [](ft::Step& now) {
        if (now.world().local_player() != ft::PlayerId::none) return;
        for (const Actor actor : now.actors<>()) note_state(actor);
    });
    return game;
}

void direct(ft::World& world, ft::Player player, std::int64_t age) {
    if (age == 0) {
        (void)world.change_level("Yard");
        world.spawn("Crate");
        for (int i = 0; i < 12; ++i) world.spawn("Drone");
    }
    if (age == 2) player.control(world.spawn("Hero"));
    // For a moment the stream needs more than one packet, and then the link is full.
    for (int i = 0; i < 200 && age == 270; ++i) world.spawn("Drone");
    for (int i = 0; i < 60 && age == 292; ++i) world.spawn("Crate", Cargo{.load = noise(300)});
    if (age == 305) (void)world.change_level("Cellar");
    for (const Actor actor : world.actors<>()) {
        const std::string_view name = actor.class_name();
        if (name == "Drone") direct_drone(actor, age);
        if (name == "Hero") direct_hero(actor, age);
        if (name == "Hero") direct_cargo(actor, age, 1500);
        if (name == "Crate") direct_cargo(actor, age, actor == world.placed("Gate") ? 2500 : 5000);
    }
}

void introduce(ft::Client& client) {
    (void)client.introduce(Join{77});
    note(client.world(), 0, "Join", 77);
    client.sample<Input>([&world = client.world()] {
        const std::int64_t tick = world.tick().number;
        return Input{{static_cast<double>(tick / 4 % 5) / 4 - 0.5, 0.25}, tick % 45 == 0};
    });
}

void act(ft::Client& client, std::int64_t age) {
    const Actor hero = client.pawn();
    if (age == 25) hero.command(Fire{6}, hero.command(Fire{5}));
    if (age == 45) hero.command(Fire{-1});
    if (age == 55 && hero.call(Ask{12})) note(client.world(), 0, "Ask", 12);
    if (age == 75) {
        ft::abilities(hero).activate(
            "Beam", {{hero.id()}, {{.point = {4, 5, 6}}}, {{7, 8, 9}}, ft::UserData::of(Zone{1})});
    }
    for (const Actor shot : client.world().actors<Body>()) {
        if (age == 27 && shot.class_name() == "Shot") shot.command(Steer{300});
    }
}

}  // namespace wire
