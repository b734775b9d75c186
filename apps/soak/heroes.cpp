#include "heroes.hpp"

#include "author.hpp"
#include "foretick/abilities/describe.hpp"
#include "party.hpp"

namespace soak {
namespace {

// Each world has one of these two contexts, or neither. The guest's is a client's.
Guest* guest_at(ft::Actor actor) { return actor.world().context<Guest>(); }
Party* party_at(ft::Actor actor) { return actor.world().context<Party>(); }

void walk(ft::Actor hero, const Input& input, ft::Step& step) {
    ft::move(hero, {.move = {input.move, 0}}, step);
    if (Party* party = party_at(hero)) party->check_input(hero, input);
    if (Guest* guest = guest_at(hero); guest != nullptr && !step.resimulating())
        guest->orders.predicted(input);
}

ft::Verdict poke(ft::Actor hero, const Poke& command, ft::Step& step) {
    if (Party* party = party_at(hero)) party->check_poke(hero, command, step);
    if (Guest* guest = guest_at(hero)) guest->orders.predicted(command, hero.input<Input>());
    hero.edit<Gear>().last_poke = std::max(hero.get<Gear>().last_poke, command.number);
    if (hero.get<Gear>().locked) return ft::Verdict::rejected;
    hero.emit(Bang{command.number});
    if (command.spawn != Poke::Spawn::none)
        step.world().spawn(command.spawn == Poke::Spawn::rocket ? "Rocket" : "Turret",
                           Shot{command.number});
    // Last, since a client may not have the game state yet.
    step.world().game_state().overlay<Board>(
        [number = command.number](Board& board) { ++board.pokes[number]; });
    return ft::Verdict::accepted;
}

template <class Message>
void describe_letter(ft::Game& game, const char* name, ft::To to) {
    game.rpc<Message>(name, {.to = to, .max_rate = 10'000})
        .field("client", &Letter::client)
        .field("number", &Letter::number)
        .field("body", &Letter::body, ft::MaxBytes{4000});
}

void describe_messages(ft::Game& game, const Plan& plan) {
    ft::MessageBuilder<Input> input = game.input<Input>();
    input.field("move", &Input::move, ft::unit_range);
    plan.presses ? input.field("mark", &Input::mark, ft::press) : input.field("mark", &Input::mark);
    game.command<Poke>("Poke")
        .field("number", &Poke::number)
        .field("spawn", &Poke::spawn, ft::Range{0, 2});
    game.event<Bang>("Bang").field("poke", &Bang::poke);
    describe_letter<Letter>(game, "Letter", ft::To::owner);
    describe_letter<Reply>(game, "Reply", ft::To::server);
}

void describe_components(ft::Game& game) {
    ft::describe_mover(game);
    game.component<Gear>("Gear")
        .field("last_poke", &Gear::last_poke)
        .field("locked", &Gear::locked);
    game.component<Shot>("Shot").field("poke", &Shot::poke).field("travelled", &Shot::travelled);
    game.component<Board>("Board").field("pokes", &Board::pokes, ft::Keyed{128, ft::Range{0, 7}});
    game.component<Card>("Card").field("beat", &Card::beat, ft::when::owner);
}

void describe_classes(ft::Game& game, const Plan& plan) {
    using enum ft::Role;
    game.actor<ft::Abilities, ft::Mover, Gear>(
            "Hero", {.visible = ft::when::owner || !ft::when::switched("cloak")})
        .on_input(walk)
        .on_command(poke)
        .on_event([](ft::Actor hero, const Bang& bang, const ft::Prediction& outcome) {
            if (Guest* guest = guest_at(hero))
                guest->heroes.hear(hero, numbered("Bang ", bang.poke), outcome);
        });
    game.actor<ft::Abilities>("Dummy");
    game.actor<ft::Abilities>("Ghost", {.visible = ft::when::in_group});
    game.actor<>("Spark", {.remote_role = autonomous_proxy, .lifespan = 100ms});
    game.actor<Shot>("Turret", {.lifespan = 1s});
    game.actor<Shot>("Rocket", {.remote_role = autonomous_proxy, .lifespan = 400ms})
        .on_tick([](ft::Actor rocket, ft::Step& /*step*/) { ++rocket.edit<Shot>().travelled; });
    game.actor<Board>("Board");
    game.actor<Card>("Card", {.remote_role = plan.heartbeat ? autonomous_proxy : simulated_proxy})
        .on_call([](ft::Actor card, const Letter& letter) {
            if (Guest* guest = guest_at(card)) guest->letters.receive(letter);
        })
        .on_call([](ft::Actor card, const Reply& reply) {
            if (Guest* guest = party_at(card)->seated(card.owner())) guest->replies.receive(reply);
        });
}

}  // namespace

void describe_heroes(ft::Game& game, const Plan& plan, Dice dice) {
    describe_messages(game, plan);
    describe_components(game);
    describe_classes(game, plan);
    ft::describe_abilities(game)
        .rules(write_rules(dice, plan.calm()))
        .after_change("Power",
                      [](const ft::AttributeChange& change) {
                          if (change.after < change.before) ft::abilities(change.actor).cue("Hurt");
                      })
        .on_cue("",
                [](const ft::Cue& cue) {
                    if (Guest* guest = guest_at(cue.actor)) guest->heroes.hear(cue);
                })
        .on_ability([](const ft::AbilityChange& change) {
            if (Guest* guest = guest_at(change.actor)) guest->heroes.hear(change);
            if (Party* party = party_at(change.actor)) party->hear(change);
        });
}

}  // namespace soak
