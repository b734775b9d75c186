#include "session/server_history.hpp"

#include <algorithm>
#include <tuple>

#include "session/seat.hpp"

namespace ft::detail {

void ServerHistory::add(Seat& seat, SeatHistory::Start start) {
    seat.history = std::make_unique<SeatHistory>(*this, seat, start);
    seats_.push_back(seat.history.get());
}

void ServerHistory::update(Time now) {
    for (SeatHistory* seat : seats_) seat->catch_up();
    const std::optional<Duration> time = clock_.advance(now);
    if (!time) return;
    Reading all{.time = now, .tick = world_.tick};
    const std::int64_t count = std::ssize(seats_);
    for (SeatHistory* seat : seats_) {
        const Reading one = seat->read(now, *time);
        all.round_trip += one.round_trip / count;
        all.jitter += one.jitter / count;
        all.lead += one.lead / count;
        all.loss += one.loss / static_cast<double>(count);
        all.bytes_sent += one.bytes_sent;
        all.bytes_received += one.bytes_received;
        all.inputs_missing += one.inputs_missing;
    }
    readings_.add(all);
}

std::vector<KeyLife> ServerHistory::newest_keys() const {
    std::vector<const KeyLife*> all;
    for (SeatHistory* seat : seats_) {
        const Newest<KeyLife>& lives = seat->keys().lives();
        for (std::size_t i = 0; i < lives.size(); ++i) all.push_back(&lives[i]);
    }
    const auto kept = static_cast<std::ptrdiff_t>(std::min(all.size(), max_history_entries));
    std::ranges::partial_sort(all, all.begin() + kept, std::greater{}, [](const KeyLife* life) {
        return std::tuple(life->decided, life->player, life->key.root_number() - first_key_number);
    });
    std::vector<KeyLife> keys;
    for (std::ptrdiff_t i = kept; i-- > 0;) keys.push_back(*all[i]);
    return keys;
}

History ServerHistory::copy() const {
    CostTable sent = sent_to_departed_;
    CostTable received = received_from_departed_;
    for (SeatHistory* seat : seats_) {
        sent.merge(seat->sent().costs);
        received.merge(seat->received().costs);
    }
    History history = empty_history(world_);
    history.readings = readings_.list();
    history.keys = newest_keys();
    history.sent = sent.list();
    history.received = received.list();
    return history;
}

SeatHistory::SeatHistory(ServerHistory& whole, Seat& seat, Start start)
    : HistoryKeeper(whole.world_, Downlink::of(seat.viewer())), whole_(whole), seat_(seat) {
    seat.control().key_log = &keys();
    if (start == Start::now) {
        skip(seat.connection());
        last_ = seat.stats();
    } else {
        received().claim({CostKind::session}, seat.connection().carried_in().messages);
    }
}

SeatHistory::~SeatHistory() {
    catch_up();
    seat_.control().key_log = whole_.world_.commands->key_log = nullptr;
    std::erase(whole_.seats_, this);
    sent().costs.clear_rates();
    received().costs.clear_rates();
    whole_.sent_to_departed_.merge(sent().costs);
    whole_.received_from_departed_.merge(received().costs);
}

void SeatHistory::note_sent(Bytes payload) {
    payloads_.insert(payloads_.end(), payload.begin(), payload.end());
    payload_sizes_.push_back(payload.size());
}

void SeatHistory::catch_up() {
    Bytes rest = payloads_;
    for (const std::size_t size : payload_sizes_) {
        count_downlink(rest.first(size));
        rest = rest.subspan(size);
    }
    payloads_.clear();
    payload_sizes_.clear();
    HistoryKeeper::catch_up(seat_.connection());
    keys().catch_up(seat_.viewer().group_acknowledged(), whole_.world_.tick);
}

Reading SeatHistory::read(Time now, Duration time) {
    const PlayerStats before = std::exchange(last_, seat_.stats());
    Reading reading = reading_between(before.connection, last_.connection, time);
    reading.inputs_missing = rate_between(before.inputs_missing, last_.inputs_missing, time);
    if (const auto inputs =
            static_cast<std::int64_t>(last_.inputs_received - before.inputs_received))
        reading.lead = (last_.input_wait - before.input_wait) / inputs;
    return add(reading, now, time);
}

}  // namespace ft::detail
