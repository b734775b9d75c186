#include "playground.hpp"

namespace ft::playground {
namespace {

constexpr Fixed metres{.min = -10'000, .max = 10'000, .step = 0.01};

Diary& diary_of(const World& world) { return *world.context<Diary>(); }

void walk(Actor hero, const Input& input, Step& step) {
    Body& body = hero.edit<Body>();
    body.position += input.move * body.speed * step.seconds();
    ++hero.edit<Purse>().ticks;
    diary_of(step.world()).moves[step.tick()] = input.move;
    if (step.resimulating()) diary_of(step.world()).resimulated.push_back(step.tick());
}

void roll(Actor cart, const Pedal& pedal, Step& step) {
    cart.edit<Body>().position.x += static_cast<float>(pedal.gear) * step.seconds();
}

std::vector<PredictionKey> keys_of_nested_windows(Step& step) {
    std::vector<PredictionKey> keys{step.key()};
    {
        const ScopedPredictionWindow inner(step);
        keys.push_back(step.key());
        const ScopedPredictionWindow innermost(step);
        keys.push_back(innermost.key());
    }
    keys.push_back(step.key());
    const ScopedPredictionWindow second(step);
    keys.push_back(step.key());
    return keys;
}

Verdict cast_spell(Actor hero, const Cast& cast, Step& step) {
    Diary& diary = diary_of(step.world());
    diary.castings.push_back({cast.id, step.tick(), step.stamp(), hero.input<Input>().move,
                              step.resimulating(), keys_of_nested_windows(step)});
    Purse& purse = hero.edit<Purse>();
    if (purse.mana < cast.cost) return out_of_mana;
    purse.mana -= cast.cost;
    purse.coins += 1;
    if (const Actor target = step.world().find(purse.target)) target.edit<Body>().position.x += 1;
    for (int i = 0; i < cast.bolts; ++i) step.world().spawn("Bolt", Bolt{cast.id});
    return diary.vetoes.contains(cast.id) ? vetoed : Verdict::accepted;
}

void describe_data(Game& game) {
    game.input<Input>().field("move", &Input::move, unit_range);
    game.input<Pedal>("Pedal").field("gear", &Pedal::gear, Range{0, 5});
    game.command<Cast>("Cast")
        .field("id", &Cast::id)
        .field("cost", &Cast::cost)
        .field("bolts", &Cast::bolts, Range{0, 3})
        .field("words", &Cast::words, MaxBytes{1000});
    game.component<Body>("Body")
        .location("position", &Body::position, metres)
        .field("heading", &Body::heading, Angle{.turn = 360})
        .field("speed", &Body::speed, when::owner);
    game.component<Purse>("Purse")
        .field("mana", &Purse::mana, Range{0, full_mana}, when::owner)
        .field("coins", &Purse::coins, unpredicted)
        .field("target", &Purse::target);
    game.component<Cargo>("Cargo")
        .field("hold", &Cargo::hold, MaxBytes{bytes_in_a_hold})
        .field("loads", &Cargo::loads);
    game.component<Bolt>("Bolt").field("cast", &Bolt::cast);
}

}  // namespace

std::vector<int> Diary::ids() const {
    std::vector<int> ids;
    for (const Casting& casting : castings) {
        if (!casting.resimulating) ids.push_back(casting.id);
    }
    return ids;
}

Game game(int tick_rate) {
    Game game({.name = "playground", .tick_rate = tick_rate});
    describe_data(game);
    game.actor<Body, Purse>("Hero").on_input(walk).on_command(cast_spell);
    game.actor<Body>("Cart").on_input(roll);
    game.actor<Cargo>("Wagon", {.remote_role = Role::autonomous_proxy})
        .on_tick([](Actor wagon, Step& /*step*/) {
            Cargo& cargo = wagon.edit<Cargo>();
            cargo.hold.assign(bytes_in_a_hold, static_cast<std::uint8_t>(++cargo.loads));
        });
    game.actor<Bolt>("Bolt")
        .on_begin([](Actor bolt) { ++diary_of(bolt.world()).bolts_begun; })
        .on_end([](Actor bolt, EndReason why) { diary_of(bolt.world()).bolt_ends.push_back(why); });
    game.actor<Body>("Crate");
    game.actor<Body>("Sign", {.remote_role = Role::dumb_proxy});
    return game;
}

Scene::Scene(const TestBedOptions& options, int tick_rate)
    : link(options.link), bed(game(tick_rate), options), client(bed.add_client()) {
    bed.world().set_context(on_server);
    client.world().set_context(on_client);
    bed.server().on_join(
        [this](Player player) { player.control(hero = bed.world().spawn("Hero")); });
    client.sample<Input>([this] { return input; });
}

void Scene::warm_up() {
    ASSERT_TRUE(bed.run_until([this] { return static_cast<bool>(client.pawn()); }, 30s));
    bed.run(1s);
}

void Scene::expect_convergence() {
    client.sample<Input>([] { return Input{}; });
    bed.link(client).set_faults({.latency = link.latency}, {.latency = link.latency});
    bed.run(3s);
    const Result<> converged = bed.converged();
    EXPECT_TRUE(converged) << converged.error().message;
}

void Scene::cut_uplink() { bed.link(client).set_faults({.loss = 1}, link); }

void Scene::cut_downlink() { bed.link(client).set_faults(link, {.loss = 1}); }

void Scene::mend() { bed.link(client).set_faults(link, link); }

void Scene::run_client_tick() {
    const Tick before = client.world().tick();
    ASSERT_TRUE(bed.run_until([&] { return client.world().tick() > before; }));
}

std::vector<std::string> Scene::problems() const {
    std::vector<std::string> messages;
    for (const Error& problem : bed.problems()) messages.push_back(problem.message);
    return messages;
}

}  // namespace ft::playground
