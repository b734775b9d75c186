#include "prediction/shooter.hpp"

#include <array>

namespace ft::shooter {
namespace {

void note(Actor actor, const std::string& what) {
    if (Log* log = actor.world().context<Log>())
        log->lines.push_back(std::string(actor.class_name()) + " " + what);
}

void began(Actor actor) { note(actor, "began"); }

void ended(Actor actor, EndReason reason) {
    note(actor, reason == EndReason::rejected ? "rejected" : "ended");
}

void steer(Actor hero, const Input& input, Step& step) {
    const Log* log = step.world().context<Log>();
    hero.edit<Body>().position.x +=
        (input.move * 6 + (log != nullptr ? log->wind : 0)) * step.seconds();
    if (input.jump) ++hero.edit<Hero>().jumps;
    if (input.fire) step.world().spawn("Arrow", hero.get<Body>());
}

Verdict throw_it(Actor hero, const Throw& order, Step& step) {
    constexpr std::array classes{"Arrow", "Turret", "Spark"};
    step.world().spawn(classes.at(static_cast<std::size_t>(order.what)), hero.get<Body>(),
                       Flight{order.wall});
    return hero.get<Hero>().disarmed ? Verdict::rejected : Verdict::accepted;
}

Verdict stow(Actor hero, const Stow& order, Step& /*step*/) {
    hero.edit<Hero>().bag[order.item] += 1;
    return Verdict::accepted;
}

Verdict blink(Actor hero, const Blink& /*order*/, Step& /*step*/) {
    hero.edit<Body>().position.x += 20;
    hero.teleport();
    return Verdict::accepted;
}

void fly(Actor arrow, Step& step) {
    arrow.edit<Body>().position.x += arrow_speed * step.seconds();
    if (arrow.get<Body>().position.x >= arrow.get<Flight>().wall) arrow.destroy();
}

}  // namespace

Game game(int tick_rate) {
    Game game({.name = "shooter", .tick_rate = tick_rate});
    game.input<Input>()
        .field("move", &Input::move, unit_range)
        .field("jump", &Input::jump, press)
        .field("fire", &Input::fire, press);
    game.command<Throw>("Throw")
        .field("what", &Throw::what, ft::Range{0, 2})
        .field("wall", &Throw::wall);
    game.command<Stow>("Stow").field("item", &Stow::item);
    game.command<Blink>("Blink");
    game.component<Body>("Body").location("position", &Body::position, Fixed{-2000, 2000, 0.01});
    game.component<Hero>("Hero")
        .field("jumps", &Hero::jumps)
        .field("coins", &Hero::coins)
        .field("disarmed", &Hero::disarmed, when::never)
        .field("bag", &Hero::bag, Keyed{32, Fixed{0, 100, 0.01}});
    game.component<Flight>("Flight").field("wall", &Flight::wall);
    game.actor<Body, Hero>("Hero").on_input(steer).on_command(throw_it).on_command(stow).on_command(
        blink);
    game.actor<Body, Flight>("Arrow", {.remote_role = Role::autonomous_proxy})
        .on_tick(fly)
        .on_begin(began)
        .on_end(ended);
    game.actor<Body, Flight>("Spark", {.remote_role = Role::autonomous_proxy, .lifespan = 100ms})
        .on_tick(fly)
        .on_begin(began)
        .on_end(ended);
    game.actor<Body, Flight>("Turret").on_begin(began).on_end(ended);
    return game;
}

Range::Range(const TestBedOptions& options, const ClientOptions& client_options, int tick_rate)
    : bed(game(tick_rate), options),
      client(bed.join(client_options)),
      hero(bed.world().spawn("Hero")) {
    client.world().set_context(log);
    client.sample<Input>([this] { return std::exchange(input, {.move = input.move}); });
    bed.player(client).control(hero);
    bed.run(3s);
}

void Range::run_client_tick() {
    const Tick tick = client.world().tick();
    EXPECT_TRUE(bed.run_until([&] { return client.world().tick() > tick; }));
}

void Range::watch(Duration duration, const std::function<void()>& look) {
    (void)bed.run_until([&] { return look(), false; }, duration);
}

}  // namespace ft::shooter
