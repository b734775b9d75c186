#include "battle.hpp"

#include <cstdlib>

#include <foretick/abilities/describe.hpp>

namespace {

using namespace std::chrono_literals;
using Step = ft::StepRule::Kind;

constexpr double sight = 100;
constexpr double seconds_between_stuns = 5;
constexpr std::array ability_names{"Dash", "Ward", "Mend"};

struct Person {
    glm::dvec3 position{0};
    double yaw = 0;
    std::uint8_t health = 100;
};

ft::AbilityRule spell(const char* name, double mana, ft::Magnitude cooldown,
                      std::vector<ft::StepRule> steps) {
    steps.insert(steps.begin(), {.kind = Step::commit});
    return {.name = name,
            .cost = {{"Mana", mana}},
            .cooldown = std::move(cooldown),
            .blocked_by = {"Stunned"},
            .cancelled_by = {"Stunned"},
            .steps = std::move(steps)};
}

ft::Rules battle_rules() {
    ft::Rules rules{.tags = {"Stunned", "Warded", "Cue.Ward", "Cue.Mend"}};
    rules.attributes = {{.name = "Health", .base = 500, .min = 0, .max = 1000},
                        {.name = "Mana", .base = 100, .min = 0, .max = 100},
                        {.name = "Armour", .base = 10},
                        {.name = "Speed", .base = 1, .drives = ft::MoverSpeed::scale}};
    rules.effects = {
        {.name = "Breath",
         .duration = ft::forever,
         .period = 1s,
         .modifiers = {{"Mana", ft::Op::add, 15}}},
        {.name = "Ward",
         .duration = 2s,
         .modifiers = {{"Armour", ft::Op::add, 50}},
         .grants = {"Warded"},
         .cues = {"Cue.Ward"}},
        {.name = "Mend", .modifiers = {{"Health", ft::Op::add, 20}}, .cues = {"Cue.Mend"}},
        {.name = "Stun",
         .duration = 300ms,
         .modifiers = {{"Speed", ft::Op::override, 0}},
         .grants = {"Stunned"}}};
    rules.abilities = {
        spell("Dash", 10, 1s, {{.kind = Step::dash, .amount = 15, .length = 200ms}}),
        spell("Ward", 20, 3s, {{.kind = Step::apply, .name = "Ward"}}),
        spell("Mend", 10, 1s,
              {{.kind = Step::wait, .amount = 300ms}, {.kind = Step::apply, .name = "Mend"}})};
    return rules;
}

void run(ft::Actor hero, const Stick& stick, ft::Step& step) {
    ft::move(hero, {.move = {stick.move, 0}, .facing = std::atan2(stick.move.y, stick.move.x)},
             step);
}

}  // namespace

ft::Game battle_game(std::function<void(ft::Step&)> first) {
    ft::Game game({.name = "battle", .tick_rate = tick_rate});
    if (first) game.system(ft::Phase::timers, std::move(first));
    game.input<Stick>().field("move", &Stick::move, ft::unit_range);
    ft::describe_mover(game);
    ft::describe_abilities(game).rules(battle_rules());
    game.component<Person>("Person")
        .location("position", &Person::position, ft::Fixed{0, large_crowd.side, 0.01})
        .field("yaw", &Person::yaw, ft::Angle{.bits = 8})
        .field("health", &Person::health);
    game.actor<Person>("Person", {.relevant_within = sight});
    game.actor<ft::Mover, ft::Abilities>("Hero", {.relevant_within = sight}).on_input(run);
    game.system(ft::Phase::server, [](ft::Step& step) { step.world().context<Battle>()->tick(); });
    return game;
}

std::unique_ptr<ft::SolidWorld> lay_ground(ft::World& world) {
    auto ground = std::make_unique<ft::SolidWorld>(world);
    const ft::Solid slab = ft::Solid::box({-1e4, -1e4, -1}, {1e4, 1e4, 0});
    if (!ground->set({slab})) std::abort();
    return ground;
}

Battle::Battle(ft::Server& server, const Simulation::Shape& shape)
    : world_(server.world()), ground_(lay_ground(world_)), shape_(shape), crowd_(shape) {
    world_.set_context(*this);
    for (const Simulation::Person& person : crowd_.people())
        people_.push_back(world_.spawn("Person", Person{{person.position, person.height}}));
    server.on_join([this](ft::Player player) {
        const glm::dvec2 place{random_.between(0, 1), random_.between(0, 1)};
        const ft::Actor hero = heroes_.emplace_back(
            world_.spawn("Hero", ft::Mover{.position = {place * shape_.side, 0}}));
        player.control(hero);
        for (const char* name : ability_names) ft::abilities(hero).grant(name);
        ft::abilities(hero).apply("Breath");
    });
}

void Battle::tick() {
    std::erase_if(heroes_, [](const ft::Actor& hero) { return !hero; });
    if (paused) {
        for (const ft::Actor& hero : heroes_) ft::abilities(hero).remove({.name = "Breath"});
        return;
    }
    for (std::size_t i = 0; i < crowd_.moves().size(); ++i) {
        const Simulation::Move& move = crowd_.moves()[i];
        Person& person = people_[i * shape_.moving_every].edit<Person>();
        person.position = {move.position, person.position.z};
        person.yaw = move.heading;
    }
    for (const std::size_t i : crowd_.hurt())
        people_[i].edit<Person>().health = crowd_.people()[i].health;
    for (const ft::Actor& hero : heroes_) {
        if (random_.chance(1 / (seconds_between_stuns * tick_rate)))
            ft::abilities(hero).apply("Stun");
    }
}

void play_as_bot(ft::Client& client, std::uint64_t seed) {
    client.sample<Stick>([random = ft::Random(seed), heading = 0.0](ft::Actor hero) mutable {
        heading += random.between(-0.2, 0.25);
        if (random.chance(1.5 / tick_rate)) {
            const char* name = ability_names[random.below(ability_names.size())];
            if (ft::abilities(hero).can_activate(name) == ft::Verdict::accepted)
                ft::abilities(hero).activate(name);
        }
        return Stick{{std::cos(heading), std::sin(heading)}};
    });
}
