#include "session/seat.hpp"

#include "world/ownership.hpp"

namespace ft::detail {
namespace {

/// Beyond one for each actor that the world has held at once, since all may end together.
constexpr std::size_t spare_endings = 16384;

/// Lists of side effects are dropped while this much is on its way, rather than end the connection.
constexpr std::size_t side_effect_backlog = std::size_t{32} * 1024;

}  // namespace

Seat::Seat(Listener& listener, PeerIndex index, const Time& now, Replicator& replicator,
           PlayerRecord& player, Duration command_lateness)
    : listener_(listener),
      index_(index),
      connection_(listener.connection(index)),
      now_(now),
      replicator_(replicator),
      viewer_(replicator.add_viewer(index, player, *this)),
      control_(player, command_lateness),
      calls_(player) {
    viewer_.acknowledgements = control_.keys().words();
    player.views_clamped = 0;
}

Seat::~Seat() {
    history.reset();
    if (side_effects_ != nullptr) side_effects_->forget(player().id);
    control_.let_go();
    replicator_.remove_viewer(index_);
}

void Seat::receive(Bytes payload, Duration until_next_tick) {
    if (history && !payload.empty()) history->count_uplink(payload);
    if (doom) return;
    if (!payload.empty() && !control_.read(payload, until_next_tick))
        doom = {DisconnectReason::protocol_error, "malformed inputs or commands"};
    while (const std::optional<Message> message = connection_.next_message()) {
        if (history) history->count_uplink_message(message->bytes);
        BitReader in(message->bytes);
        if (read_kind(in) != MessageKind::call || !calls_.read(in))
            doom = {DisconnectReason::protocol_error, "a malformed message"};
    }
}

void Seat::settle_fates() {
    while (const std::optional<Fate> fate = connection_.next_fate()) viewer_.settle(*fate);

    if (!doom && viewer_.waiting_endings() > player().world->actors.size() + spare_endings)
        doom = {DisconnectReason::too_slow, "actors end faster than it acknowledges their removal"};
}

void Seat::confirm() { confirm_spawns(player(), viewer_.group_acknowledged()); }

void Seat::list_side_effects() {
    side_effects_ = &player().world->commands->side_effects();
    side_effects_->watch(player().id, [this] { return hash_group(); });
}

std::uint32_t Seat::hash_group() const {
    std::uint32_t hash = 0;
    for (ActorRecord* member : player().predicted) {
        const Mirror* mirror = replicator_.mirror_of(member);
        const Observer* observer = mirror != nullptr ? mirror->observer(index_) : nullptr;
        FieldMask fields = member->layout->predicted;
        if (observer != nullptr) fields &= viewer_.slot(observer->slot).allowed & ~mirror->large;
        hash += hash_member(*member, fields, &player());
    }
    return hash;
}

void Seat::send_side_effects() {
    if (side_effects_ == nullptr) return;
    const SideEffectList list = side_effects_->take(player().id);
    if ((list.windows.empty() && player().predicted.empty()) || backlog() > side_effect_backlog)
        return;
    BitWriter message;
    list.write(message);
    send_message(Channel::reliable, message.bytes());
}

std::optional<Outlet::Sent> Seat::send(Bytes payload) {
    const Sent sent{connection_.next_sequence(), connection_.settled()};
    if (!listener_.send(index_, payload, now_)) return std::nullopt;
    if (history) history->note_sent(payload);
    return sent;
}

void Seat::send_message(Channel channel, Bytes message) {
    const Result<> queued = connection_.send_message(channel, message);
    if (queued && history) history->count_downlink_message(message);
    if (!queued && channel == Channel::reliable && !doom)
        doom = {DisconnectReason::too_slow, queued.error().message};
}

PlayerStats Seat::stats() const {
    return {.connection = connection_.stats(),
            .commands_accepted = control_.counts().commands_accepted,
            .commands_rejected = control_.counts().commands_rejected,
            .inputs_missing = control_.counts().inputs_missing,
            .inputs_received = control_.counts().inputs_received,
            .input_wait = control_.counts().input_wait,
            .calls_not_owned = calls_.dropped().not_owned,
            .calls_invalid = calls_.dropped().invalid,
            .calls_over_rate = calls_.dropped().over_rate,
            .views_clamped = player().views_clamped,
            .memory = replicator_.memory(viewer_) + connection_.memory()};
}

}  // namespace ft::detail
