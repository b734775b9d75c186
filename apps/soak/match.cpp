#include "match.hpp"

#include <algorithm>
#include <utility>

#include "foretick/session/test_bed.hpp"

namespace soak {
namespace {

constexpr std::size_t most_server_memory = std::size_t{4} << 20;
constexpr std::size_t most_memory_for_a_player = std::size_t{2} << 20;

}  // namespace

Match::Match(const Stage& stage, Line& line, const ft::Time& now, std::deque<Guest>& everybody,
             Dice dice)
    : stage_(stage),
      line_(line),
      everybody_(everybody),
      dice_(dice),
      machine_(stage, now, dice_.fork()),
      server_(ft::Server::create(stage.game, line.plug(), stage.plan.server_options(dice_),
                                 machine_.environment())
                  .value()),
      herd_(stage, mint_, server_->world(), guests_, dice_.fork()),
      party_(stage, mint_, server_->world(), guests_, dice_.fork()),
      played_(server_->world().tick()) {
    server_->world().set_context(*this);
    watch_problems(server_->world(), stage.log);
    if (!stage.plan.encrypted) line.tap = std::bind_front(&Match::check_bytes, this);
    server_->on_join([this](ft::Player player) { seat(player); });
    server_->on_drop([this](ft::Player player) { unseat(player); });
    server_->on_rejoin([this](ft::Player player) {
        stage_.log.reach(party_.seated(player.id()) != nullptr ? Path::replaced : Path::rejoin);
        unseat(player);
        seat(player);
    });
    server_->on_leave([this](ft::Player player, const ft::Disconnect& why) {
        using enum ft::DisconnectReason;
        if (why.reason == protocol_error || why.reason == too_slow)
            stage_.log.fail(Check::connection, "the server cut a client off: {}", why.message());
        unseat(player);
    });
    if (dice_.chance(0.7)) herd_.change_level(party_.baggage());
}

Match::~Match() {
    for (const Guest* guest : guests_)
        stage_.log.reach(Path::input_missing, server_->stats(guest->player).inputs_missing);
    line_.tap = nullptr;
    weigh_and_destroy(server_, "the server", most_server_memory, stage_.log);
}

Guest& Match::guest_at(const ft::Address& address) const {
    return *std::ranges::find_if(everybody_,
                                 [&](const Guest& each) { return each.line.address() == address; });
}

void Match::seat(ft::Player player) {
    if (player.local()) return;
    Guest& guest = guest_at(server_->request_of(player)->peer().address);
    stage_.log.note("client {} is seated as player {}", guest.number,
                    static_cast<unsigned>(player.id()));
    guest.player = player;
    guests_.push_back(&guest);
    player.view_from({ft::Viewpoint{}});
    party_.welcome(guest);
}

void Match::unseat(ft::Player player) {
    stage_.log.note("player {} loses its seat", static_cast<unsigned>(player.id()));
    std::erase_if(guests_, [&](const Guest* guest) { return guest->player == player; });
}

void Match::check_bytes(const ft::Address& to, ft::Bytes datagram) {
    const Guest& guest = guest_at(to);
    if (const std::optional<Token> leak = guest.clearance.find_leak(datagram, mint_))
        stage_.log.fail(Check::secrets, "secret {} is in a datagram for client {}",
                        number_of(*leak), guest.number);
}

void Match::advance(ft::Duration elapsed) {
    if (!healed_) machine_.maybe_stall(20s, elapsed, "the server");
    const std::optional<ft::Time> clock = machine_.wake();
    if (!clock) return;
    server_->update(*clock);
    const ft::Tick tick = server_->world().tick();
    if (stage_.plan.between_ticks && std::exchange(played_, tick) != tick) play();
}

void Match::begin_tick() {
    const ft::Tick tick = stage_.log.tick = server_->world().tick();
    if (tick.number != 0 && tick.number % 65536 == 0) stage_.log.reach(Path::tick_wrap);
    if (tick.number % 16 == 0) check_memory();
    if (!stage_.plan.between_ticks) play();
}

void Match::play() {
    if (healed_) return;
    herd_.play();
    party_.play();
    const ft::Duration tick = stage_.plan.tick_length();
    if (!stage_.plan.calm() && dice_.once_in(15s, tick)) {
        stage_.log.reach(Path::level_change);
        herd_.change_level(party_.baggage());
    }
    if (!guests_.empty() && dice_.once_in(40s, tick)) {
        Guest& guest = *dice_.any(guests_);
        guest.was_kicked = true;
        server_->kick(guest.player, "by chance");
    }
}

void Match::end_tick() {
    herd_.record();
    party_.record();
}

void Match::check_memory() {
    for (const Guest* guest : guests_) {
        const std::size_t bytes = server_->stats(guest->player).memory;
        if (bytes > most_memory_for_a_player)
            stage_.log.fail(Check::memory, "the server holds {} bytes for client {}", bytes,
                            guest->number);
    }
}

void Match::heal() {
    healed_ = true;
    herd_.wake();
}

std::optional<Failure> Match::unsettled(const Guest& guest) const {
    if (!guest.playing()) return Failure{Check::connection, "it has a seat, but is not playing"};
    if (std::optional<Failure> lack = guest.unsettled()) return lack;
    if (const ft::Result<> same = ft::compare(*server_, *guest.client); !same)
        return Failure{Check::convergence, same.error().message};
    for (const Guest* other : guests_) {
        if (std::optional<Failure> odd = guest.heroes.disagreement(other->heroes)) return odd;
    }
    return std::nullopt;
}

std::optional<Failure> Match::unsettled() const {
    if (!party_.at_rest()) return Failure{Check::convergence, "an ability or an effect never ends"};
    if (guests_.size() != stage_.plan.clients)
        return Failure{Check::connection, fmt::format("{} clients have a seat", guests_.size())};
    for (const Guest* guest : guests_) {
        if (const std::optional<Failure> lack = unsettled(*guest))
            return Failure{lack->check, fmt::format("client {}: {}", guest->number, lack->message)};
    }
    return std::nullopt;
}

}  // namespace soak
