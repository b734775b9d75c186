#include "data/scenario_stage.hpp"

#include <algorithm>
#include <utility>

#include "abilities/runtime.hpp"
#include "data/scenario_game.hpp"

namespace ft::detail::data {
namespace {

using namespace std::chrono_literals;

/// For the clients' clocks to learn the link. It is within a connection's timeout.
constexpr Duration time_to_settle = 3s;
/// For the verdicts on the last requests.
constexpr Duration time_to_hear = 1s + max_scenario_round_trip;

TargetData target_of(const Action& action, const std::vector<ActorId>& cast) {
    TargetData target;
    for (const Name& actor : action.targets) target.actors.push_back(cast[actor.id]);
    if (action.place) target.places.push_back(*action.place);
    if (action.hit) {
        target.hits.push_back({target.actors.empty() ? ActorId{} : target.actors[0], *action.hit});
        if (!target.actors.empty()) target.actors.erase(target.actors.begin());
    }
    return target;
}

}  // namespace

Stage::Stage(const Script& script, Game& game, const ScenarioOptions& options)
    : script_(script),
      game_(game),
      options_(options),
      record_(script),
      chronicle_(script, options) {
    listen(game);
    game.system(Phase::server, [this](Step& step) {
        if (machines_.empty()) return;
        work_through(changes_, machines_[0], tick_of(step.world()));
        work_through(early_requests_, machines_[0], tick_of(step.world()));
    });
    game.system(Phase::commands, [this](Step& step) {
        if (!machines_.empty() && &step.world() == &machines_[0].world)
            work_through(machines_[0].requests, machines_[0], tick_of(step.world()));
    });
}

void Stage::relay(const auto& news) {
    for (Machine& machine : machines_) {
        if (&machine.world == &news.actor.world()) machine.observer.hear(news);
    }
}

void Stage::listen(Game& game) {
    AbilitySetup setup = describe_abilities(game);
    setup.on_ability([this](const AbilityChange& change) { relay(change); });
    setup.on_montage([this](const MontageChange& change) { relay(change); });
    // A cue goes only to the nearest tag that has handlers, so join each of the game's.
    abilities::NameTable handled;
    handled.add("");
    for (const auto& handler : abilities::runtime_of(game).setup.on_cue)
        handled.add(handler.subject.text);
    for (const std::string& tag : handled.names())
        setup.on_cue(tag, [this](const Cue& cue) { relay(cue); });
}

void Stage::run(ScenarioResult& result) {
    if (const Result<> assembled = assemble(); !assembled)
        return result.errors.push_back({script_.where, assembled.error().message});
    (void)bed_->run_until([&] { return look_at_all(); }, Duration::max() / 2);
    chronicle_.write_until(script_.length);
    result.length = script_.time_of(script_.length);
    result.expectations = script_.expectations.size();
    result.failures = record_.judge();
    const Where file{script_.where.file};
    for (const Error& problem : bed_->problems())
        result.warnings.push_back({file, problem.message, /*warning=*/true});
}

/// Clients join without loss, so that any link can be tried.
Result<> Stage::assemble() {
    TestBedOptions options{.seed = script_.seed, .link = script_.link, .encrypted = false};
    options.link.loss = 0;
    options.server.host = true;  // Cues and montages are played only where the game is shown.
    options.server.listen.max_clients = max_scenario_players;
    bed_.emplace(game_, options);

    const ClientOptions client_options{.check_prediction = options_.check_prediction};
    std::vector<Client*> clients;
    for (const Part& part : script_.cast) {
        Client* client =
            clients.emplace_back(part.is_player ? &bed_->join(client_options) : nullptr);
        if (client != nullptr && !client->playing())
            return failure(ErrorCode::disconnected,
                           "the client of " + part.name.text + " could not join over this link");
    }
    for (std::size_t i = 0; i < clients.size(); ++i) {
        const Player player = clients[i] != nullptr ? bed_->player(*clients[i]) : Player{};
        cast_.push_back(spawn_part(bed_->world(), script_.cast[i], player).id());
    }
    bed_->run(time_to_settle + 2 * script_.link.latency + script_.time_of(4));
    for (const Client* client : clients) {
        if (client != nullptr) bed_->link(*client).set_faults(script_.link, script_.link);
    }
    bed_->run(time_to_settle);
    begin(clients);
    schedule();
    return {};
}

void Stage::begin(const std::vector<Client*>& clients) {
    // Each machine is seen for a tick before time zero, as the start of its changes.
    zero_ = bed_->world().tick() + 2;
    for (const Client* client : clients) {
        if (client != nullptr) zero_ = std::max(zero_, client->world().tick() + 2);
    }
    const auto add = [&](World& world, Client* client, ViewId view) -> Machine& {
        return machines_.emplace_back(
            Machine{world, client, {view, cast_, record_, chronicle_, tick_of(world)}});
    };
    add(bed_->world(), nullptr, server_view);
    for (std::size_t i = 0; i < clients.size(); ++i) {
        if (clients[i] == nullptr) continue;
        Machine& machine = add(clients[i]->world(), clients[i], i + 1);
        if (options_.messages)
            machine.messages.emplace(script_, i, *bed_, *clients[i], zero_, options_.messages);
        clients[i]->on_correction([&](const Correction& why) {
            machine.observer.hear(why);
            if (machine.messages) machine.messages->hear(why);
        });
        clients[i]->sample<NoInput>([this, &machine] {
            if (tick_of(machine.world) > machine.observer.seen()) look(machine);
            work_through(machine.requests, machine, tick_of(machine.world) + 1);
            return NoInput{};
        });
    }
}

void Stage::schedule() {
    const auto first_player = static_cast<std::size_t>(
        std::ranges::find(script_.cast, true, &Part::is_player) - script_.cast.begin());
    for (const Action& action : script_.actions) {
        if (action.verb->request == nullptr || action.by_server)
            changes_.add(action);
        else if (action.actor.id < first_player)
            early_requests_.add(action, action.actor.id);
        else
            machine_of(action.actor).requests.add(action, action.actor.id);
    }
}

/// Its client, or the server if it is no player.
Stage::Machine& Stage::machine_of(const Name& actor) {
    const auto found = std::ranges::find(
        machines_, actor.id + 1, [](const Machine& machine) { return machine.observer.view(); });
    return found != machines_.end() ? *found : machines_[0];
}

void Stage::work_through(Agenda& agenda, Machine& machine, Ticks tick) {
    agenda.run(std::min(tick, script_.length),
               [&](const Action& action) { perform(action, machine); });
}

void Stage::perform(const Action& action, Machine& machine) {
    const auto find = [&](const Name& name) {
        return name ? machine.world.find(cast_[name.id]) : Actor{};
    };
    const auto change_link = [&](const LinkChange& change) {
        const Faults faults = change.applied_to(script_.link);
        bed_->link(*machine_of(action.actor).client).set_faults(faults, faults);
    };
    const Deed deed{action,
                    action.subject.text,
                    ft::abilities(find(action.actor)),
                    find(action.source),
                    target_of(action, cast_),
                    change_link};
    if (action.verb->request != nullptr)
        return machine.observer.asked(action, action.verb->request(deed));
    machine.observer.did(action);
    action.verb->change(deed);
}

void Stage::look(Machine& machine) {
    if (machine.client == nullptr)
        return machine.observer.look(machine.world, tick_of(machine.world));
    if (machine.client->playing())
        machine.observer.look(machine.client->view(), tick_of(machine.world));
}

/// After each update of all machines. Returns whether the run is over.
bool Stage::look_at_all() {
    Ticks slowest = tick_of(bed_->world());
    for (Machine& machine : machines_) {
        machine.observer.follow_requests();
        if (machine.messages) machine.messages->follow_verdicts();
        look(machine);
        if (machine.client != nullptr && machine.client->playing())
            slowest = std::min(slowest, machine.observer.seen());
    }
    chronicle_.write_until(slowest);
    return script_.time_of(tick_of(bed_->world()) - script_.length) >= time_to_hear;
}

}  // namespace ft::detail::data
