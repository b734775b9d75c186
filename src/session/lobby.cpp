#include "session/lobby.hpp"

#include <sodium.h>

#include "transport/goodbye.hpp"
#include "world/calls.hpp"
#include "world/ownership.hpp"

namespace ft::detail {

void Lobby::notify(auto LobbyHandlers::* event, const auto&... arguments) const {
    if (watcher.*event) (watcher.*event)(arguments...);
    if (handlers_.*event) (handlers_.*event)(arguments...);
}

Lobby::Lobby(WorldState& world, const LobbyHandlers& handlers, Replicator& replicator,
             std::unique_ptr<Listener> listener, const ServerOptions& options,
             bool identities_are_proved, Environment environment)
    : world_(world),
      handlers_(handlers),
      replicator_(replicator),
      listener_(std::move(listener)),
      options_(options),
      identities_are_proved_(identities_are_proved),
      environment_(std::move(environment)),
      fingerprint_(*world.catalog),
      game_hash_(fingerprint_.hash()) {
    listener_->set_tick_rate(world.catalog->options().tick_rate);
}

void Lobby::receive(Time now, Time next_tick) {
    until_next_tick_ = next_tick - now;
    now_ = now;
    listener_->receive(now, *this);
    // Those who must go do so first, to make room.
    for (PeerIndex index = 0; index < places_.size(); ++index) end_if_doomed(index);
    remove_expired();
    for (PeerIndex index = 0; index < places_.size(); ++index) {
        if (places_[index].applicant) decide(index);
        end_if_doomed(index);
    }
    if (now >= next_tick) settle_fates();
    if (history_) history_->update(now);
}

/// Only a tick has a use for them, and a server reads many times between two.
void Lobby::settle_fates() {
    replicator_.workers().each(places_.size(), [this](std::size_t index, std::size_t /*share*/) {
        if (places_[index].seat) places_[index].seat->settle_fates();
    });
    each_seat([](Seat& seat) { seat.confirm(); });
}

void Lobby::replicate() {
    if (replicator_.workers().shares(places_.size()) > 1) listener_->hold();
    replicator_.replicate();
}

void Lobby::flush() {
    listener_->flush(now_);
    if (history_) history_->update(now_);
}

void Lobby::keep_history(bool keep) {
    if (keep == (history_ != nullptr)) return;
    each_seat([](Seat& seat) { seat.history.reset(); });
    history_ = keep ? std::make_unique<ServerHistory>(world_) : nullptr;
    if (keep) each_seat([this](Seat& seat) { history_->add(seat, SeatHistory::Start::now); });
}

void Lobby::connected(PeerIndex index, const Peer& peer) {
    if (index >= places_.size()) places_.resize(index + 1);
    places_[index] = {.applicant = std::make_shared<Applicant>(),
                      .deadline = now_ + options_.admission_timeout};
    places_[index].applicant->peer = peer;
}

void Lobby::received(PeerIndex index, const Packet& packet) {
    if (Seat* seat = places_[index].seat.get())
        return seat->receive(packet.payload, until_next_tick_);
    while (const std::optional<Message> message = listener_->connection(index).next_message()) {
        if (!greet(index, message->bytes))
            return end(index, {DisconnectReason::protocol_error, "a malformed greeting"});
    }
}

bool Lobby::greet(PeerIndex index, Bytes message) {
    BitReader in(message);
    const MessageKind kind = read_kind(in);
    const Hello hello = Hello::read(in);
    if (kind != MessageKind::hello || !in.ok() || std::exchange(places_[index].greeted, true))
        return false;
    if (hello.game_hash != game_hash_) {
        // Only the client can name what only it has, so it finds the difference and leaves with it.
        places_[index].mismatched = true;
        BitWriter reply;
        write_kind(MessageKind::mismatch, reply);
        fingerprint_.write(reply);
        return listener_->connection(index)
            .send_message(Channel::reliable, reply.bytes())
            .has_value();
    }
    const std::shared_ptr<Applicant> applicant = places_[index].applicant;
    for (const MessageLayout& join : world_.catalog->join_messages) {
        applicant->message_type = join.part;
        applicant->message = Value(applicant->message_type);
        BitReader bytes(hello.join_message);
        read_value(join.format(), applicant->message.at(), bytes);
        if (!bytes.ok()) return false;
    }
    applicant->returning = recognise(applicant->peer, hello.rejoin);
    applicant->checks = hello.checks && options_.share_side_effects;
    handlers_.admission ? handlers_.admission(JoinRequest(applicant))
                        : JoinRequest(applicant).admit();
    return true;
}

/// An identity outranks a secret, so that no account comes to have two players.
Player Lobby::recognise(const Peer& peer, const std::optional<RejoinSecret>& secret) const {
    PlayerId by_secret = PlayerId::none;
    for (const auto& [id, member] : members_) {
        if (member.kicked) continue;
        if (identities_are_proved_ && peer.identity != 0 &&
            peer.identity == member.request->peer.identity)
            return world_.facade.find(id);
        if (secret && sodium_memcmp(secret->data(), member.secret.data(), secret->size()) == 0)
            by_secret = id;
    }
    return world_.facade.find(by_secret);
}

void Lobby::decide(PeerIndex index) {
    const Place& place = places_[index];
    switch (place.applicant->answer) {
        case Applicant::Answer::admitted: return admit(index);
        case Applicant::Answer::refused:
            return end(index, {DisconnectReason::refused, place.applicant->reason});
        case Applicant::Answer::none:
            if (now_ < place.deadline) return;
            if (place.mismatched) return end(index, {DisconnectReason::different_game});
            if (!place.greeted)
                return end(index, {DisconnectReason::timed_out, "its greeting did not arrive"});
            return end(index, {DisconnectReason::refused, "its admission was not decided in time"});
    }
}

void Lobby::admit(PeerIndex index) {
    const Applicant& applicant = *places_[index].applicant;
    // While it waited, its player may have been kicked, or another client of its account seated.
    const auto named = members_.find(applicant.returning.id());
    const Player returning = named != members_.end() && !named->second.kicked
                                 ? applicant.returning
                                 : recognise(applicant.peer, std::nullopt);
    if (returning) {
        seat(index, *Access::record(returning));
        disown_keys(*Access::record(returning));
        return notify(&LobbyHandlers::rejoin, returning);
    }
    if (!closed.empty()) return end(index, {DisconnectReason::refused, closed});
    if (members_.size() >= options_.listen.max_clients)
        return end(index, {DisconnectReason::server_full});
    PlayerRecord& player = add_player(world_, false);
    environment_.entropy(members_[player.id].secret);
    seat(index, player);
    spawn_state(player);
    notify(&LobbyHandlers::join, handle(player));
}

void Lobby::seat(PeerIndex index, PlayerRecord& player) {
    Member& member = members_.at(player.id);
    if (member.place) {
        listener_->disconnect(*member.place, {DisconnectReason::replaced}, now_);
        places_[*member.place] = {};
    }
    std::erase(absent_, player.id);
    member.request = std::move(places_[index].applicant);
    member.place = index;
    places_[index].seat = std::make_unique<Seat>(*listener_, index, now_, replicator_, player,
                                                 options_.command_lateness);
    if (member.request->checks) places_[index].seat->list_side_effects();
    if (history_) history_->add(*places_[index].seat, SeatHistory::Start::with_connection);

    BitWriter welcome;
    Welcome{player.id,
            member.secret,
            world_.send_interval,
            world_.catalog->ticks(options_.command_lateness),
            join_data,
            member.request->checks}
        .write(welcome);
    places_[index].seat->send_message(Channel::reliable, welcome.bytes());
}

void Lobby::end_if_doomed(PeerIndex index) {
    const Seat* seat = places_[index].seat.get();
    if (seat != nullptr && seat->doom) end(index, *seat->doom);
}

void Lobby::end(PeerIndex index, const Disconnect& why) {
    const Disconnect told = transport::cleaned(why);
    listener_->disconnect(index, told, now_);
    disconnected(index, told);
}

void Lobby::disconnected(PeerIndex index, const Disconnect& why) {
    Place place = std::exchange(places_[index], {});
    if (place.applicant) {
        const bool unexplained = place.mismatched && why.reason != DisconnectReason::different_game;
        return refused(place.applicant->peer.address,
                       unexplained ? Disconnect{DisconnectReason::different_game} : why);
    }
    if (!place.seat) return;
    const Player player = handle(place.seat->player());
    const Disconnect reason = place.seat->doom.value_or(why);
    place.seat.reset();
    Member& member = members_.at(player.id());
    member.place.reset();
    const bool may_return =
        reason.reason == DisconnectReason::timed_out || reason.reason == DisconnectReason::replaced;
    if (!may_return || options_.rejoin_window <= Duration{}) return remove(player.id(), reason);
    member.expiry = now_ + options_.rejoin_window;
    member.why = reason;
    absent_.push_back(player.id());
    notify(&LobbyHandlers::drop, player);
}

void Lobby::refused(const Address& from, const Disconnect& why) {
    notify(&LobbyHandlers::refusal, from, why);
}

void Lobby::remove_expired() {
    while (!absent_.empty()) {
        const Member& oldest = members_.at(absent_.front());
        if (now_ < oldest.expiry) return;
        const PlayerId player = absent_.front();
        absent_.erase(absent_.begin());
        remove(player, Disconnect(oldest.why));
    }
}

void Lobby::remove(PlayerId player, const Disconnect& why) {
    notify(&LobbyHandlers::leave, world_.facade.find(player), why);
    members_.erase(player);
    std::erase(absent_, player);
    remove_player(*find_player(world_, player));
}

void Lobby::kick(Player player, std::string reason) {
    const auto member = members_.find(player.id());
    if (member == members_.end()) return;
    const Disconnect why = transport::cleaned({DisconnectReason::kicked, std::move(reason)});
    member->second.kicked = true;
    if (member->second.place) {
        places_[*member->second.place].seat->doom = why;
    } else if (std::erase(absent_, player.id()) != 0) {
        member->second.expiry = now_;
        member->second.why = why;
        absent_.insert(absent_.begin(), player.id());
    }
}

void Lobby::hang_up() {
    for (PeerIndex index = 0; index < places_.size(); ++index) {
        const Place place = std::exchange(places_[index], {});
        if (place.seat) members_.at(place.seat->player().id).place.reset();
        if (place.seat || place.applicant)
            listener_->disconnect(index, {DisconnectReason::server_stopped}, now_);
    }
    flush();
}

void Lobby::stop() {
    hang_up();
    while (!members_.empty()) remove(members_.begin()->first, {DisconnectReason::server_stopped});
}

Seat* Lobby::seat_of(PlayerId player) const {
    const auto member = members_.find(player);
    return member != members_.end() && member->second.place
               ? places_[*member->second.place].seat.get()
               : nullptr;
}

std::optional<JoinRequest> Lobby::request_of(PlayerId player) const {
    const auto member = members_.find(player);
    return member != members_.end() ? std::optional(JoinRequest(member->second.request))
                                    : std::nullopt;
}

}  // namespace ft::detail
