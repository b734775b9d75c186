#include "guest.hpp"

#include <utility>

namespace soak {
namespace {

constexpr std::size_t most_client_memory = std::size_t{4} << 20;
constexpr ft::Duration history = 3s;
/// How far behind a group may fall on a link that is narrow but loses nothing.
constexpr ft::Duration starvation = 4s;

}  // namespace

Guest::Guest(const Stage& stage, int ordinal, ft::SimNetwork& network, const ft::Address& server,
             const ft::Time& now, std::optional<ft::RejoinSecret> rejoin, Dice dice)
    : number(ordinal),
      line(stage, network, now, dice.fork()),
      keys(stage.log, number),
      things(stage.log, stage.schema, clearance, number),
      heroes(stage, keys, number),
      orders(stage, keys, number),
      letters(stage.log, number),
      replies(stage.log, number),
      stage_(stage),
      now_(now),
      dice_(dice.fork()),
      machine_(stage, now, dice.fork()),
      frame_(stage.plan.tick_length() / 2 * dice_.one_of({1, 2, 2, 2, 2, 3})) {
    if (stage.plan.stormy() && dice_.chance(0.1)) frame_ = 100ms;
    ft::ClientOptions options = stage.plan.client_options(dice_);
    options.rejoin = rejoin;
    checks_prediction = options.check_prediction;
    orders.input_delay = options.input_delay;
    client = ft::Client::create(stage.game, line.plug(), {server}, options, machine_.environment())
                 .value();
    client->world().set_context(*this);
    things.listen(client->world());
    watch_problems(client->world(), stage.log);
    client->sample<Input>([this](ft::Actor hero) {
        return healed_at_ || !warmed_up() ? Input{} : orders.sample(hero, dice_);
    });
    if (stage.plan.calm() || stage.log.tracing) {
        client->on_correction([this](const ft::Correction& why) {
            stage_.log.note("client {} corrects {}", number, why.message());
            if (stage_.plan.calm() && warmed_up())
                stage_.log.fail(Check::precision, "client {} mispredicted {}", number,
                                why.message());
        });
    }
    stage.log.note("client {} starts at {}, with frames of {:.3f} s", number,
                   line.address().to_string(), ft::to_seconds(frame_));
}

/// In a calm it waits until it knows its round trip, since nothing that it does may then be late.
bool Guest::warmed_up() const {
    return !stage_.plan.calm() ||
           (playing_since_ && now_ > *playing_since_ + 1s + line.round_trip());
}

ft::Actor Guest::card() const {
    for (const ft::Actor each : client->world().actors<Card>()) {
        if (each.owned_here()) return each;
    }
    return {};
}

void Guest::advance(ft::Duration elapsed) {
    line.change_weather();
    line.flush();
    if (gone()) return;
    if (!healed_at_ && stage_.plan.stormy())
        machine_.maybe_stall(12s, elapsed, fmt::format("client {}", number));
    since_frame_ += elapsed;
    const std::optional<ft::Time> clock = machine_.wake();
    if (!clock || since_frame_ < frame_) return;
    since_frame_ = {};
    if (playing() && !healed_at_ && warmed_up()) play(frame_);
    client->update(*clock);
    if (playing()) check();
    if (!client->disconnected()) return;
    check_end(*client->disconnected());
    finish();
}

void Guest::play(ft::Duration frame) {
    if (const ft::Actor own = card(); own && dice_.once_in(300ms, frame))
        (void)own.call(Reply{replies.write()});
    for (const ft::Actor hero : client->controlled()) {
        if (!hero.has<Gear>()) continue;
        if (dice_.once_in(500ms, frame)) orders.poke(hero, dice_);
        if (!dice_.once_in(300ms, frame)) continue;
        std::vector<ft::Actor> targets{{}};
        for (const ft::Actor each : client->world().actors<ft::Abilities>()) {
            if (each.class_name() == "Dummy" || (each.has<Gear>() && !stage_.plan.calm()))
                targets.push_back(each);
        }
        heroes.request(hero, dice_.any(targets), dice_);
    }
}

void Guest::check() {
    if (!playing_since_) playing_since_ = now_;
    secret = client->rejoin_secret();
    things.check(client->world());
    heroes.check(*client);
    orders.check(*client);
    if (client->stats().lead > history) stage_.log.reach(Path::lead_past_history);
    if (stage_.plan.climate == Climate::narrow && stage_.plan.long_blobs == 0 && !healed_at_)
        check_heartbeat();
}

void Guest::check_heartbeat() {
    // A full queue may have dropped the news of its kick.
    if (was_kicked || now_ < *playing_since_ + starvation) return;
    const ft::Actor own = card();
    const std::int64_t most = client->world().ticks(starvation);
    if (!own || stage_.log.tick - own.get<Card>().beat > most)
        stage_.log.fail(Check::group, "client {}'s group has starved", number);
}

void Guest::check_end(const ft::Disconnect& end) const {
    using enum ft::DisconnectReason;
    stage_.log.note("client {} ends: {}", number, end.message());
    // What was under way when the network healed may still time out.
    const bool stormy =
        stage_.plan.stormy() && (!healed_at_ || now_ < *healed_at_ + 2 * stage_.plan.timeout + 5s);
    // If only the goodbyes without a reason get through, they read as a kick.
    const bool unheard = end.reason == timed_out || end.reason == no_answer || end.reason == kicked;
    const bool restarted = stage_.plan.stormy() && end.reason == server_stopped;
    // A first hello and its answer come before there is a key, so damage to them goes unnoticed.
    const bool misheard = !playing_since_ && line.has_damaged() &&
                          (end.reason == different_game || end.reason == wrong_server_key ||
                           end.reason == token_required || end.reason == wrong_password ||
                           end.reason == protocol_error);
    if (end.reason == timed_out) stage_.log.reach(Path::timeout);
    if (!(unheard && (stormy || was_kicked)) && !restarted && !misheard && end.reason != left)
        stage_.log.fail(Check::connection, "client {} was cut off: {}", number, end.message());
    if (const std::optional<Failure> open = keys.unsettled())
        stage_.log.fail(open->check, "client {} is disconnected, but {}", number, open->message);
}

void Guest::heal() {
    healed_at_ = now_;
    line.heal();
}

void Guest::quit(bool politely) {
    stage_.log.note("client {} {}", number, politely ? "leaves" : "crashes");
    line.dead = !politely;
    if (politely) {
        client->disconnect();
        check_end(*client->disconnected());
    }
    finish();
}

void Guest::finish() {
    if (gone()) return;
    const ft::ClientStats stats = client->stats();
    Log& log = stage_.log;
    log.reach(Path::correction, stats.corrections);
    log.reach(Path::corrupt_dropped, stats.drops.unauthentic);
    log.reach(Path::duplicate_dropped, stats.drops.replayed);
    log.reach(Path::sequence_wrap, stats.connection.packets_received / 2048);
    log.reach(Path::command_ordinal_wrap, stats.commands_sent / 256);
    line.count_paths();
    weigh_and_destroy(client, "a client", most_client_memory, log);
}

std::optional<Failure> Guest::unsettled() const {
    for (const std::optional<Failure>& lack :
         {things.unsettled(client->world()), letters.unsettled(), replies.unsettled(),
          keys.unsettled(), orders.unsettled(), heroes.unsettled()}) {
        if (lack) return lack;
    }
    return std::nullopt;
}

}  // namespace soak
