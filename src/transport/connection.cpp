#include "transport/connection.hpp"

#include <algorithm>
#include <utility>

namespace ft {
namespace {

constexpr Duration min_probe_interval = std::chrono::milliseconds(100);
constexpr Duration max_probe_interval = std::chrono::milliseconds(250);
constexpr Duration quiet_period = std::chrono::seconds(5);

// The share of `ConnectionStats::loss` that the newest packet decides.
constexpr double loss_weight = 1.0 / 64;

}  // namespace

void Carried::add(std::size_t bytes, std::span<const Fragment> fragments) {
    headers += bytes;
    for (const Fragment& fragment : fragments) {
        headers += fragment_header_size;
        messages += fragment.bytes.size();
    }
}

Connection::Connection(Time now)
    : received_(now),
      pacer_(now),
      stats_{.bandwidth = congestion_.rate()},
      asked_at_(now),
      trim_at_(now + quiet_period) {}

Result<> Connection::send_message(Channel channel, Bytes bytes) {
    used_channels_ = true;
    return channels_.send(channel, bytes);
}

std::optional<Message> Connection::next_message() {
    const std::optional<Message> message = channels_.next_message();
    if (message) used_channels_ = true;
    return message;
}

std::size_t Connection::allowance(Time now) {
    pacer_.advance(congestion_, now);
    return sent_.full() ? 0 : pacer_.allowance(channels_.backlog());
}

bool Connection::wants_packet(Time now) {
    pacer_.advance(congestion_, now);
    trim_when_quiet(now);
    return received_.acks_due() || messages_due() || probe_due(now);
}

// Only a later packet shows the peer that one was lost, and only a request repeats lost acks.
bool Connection::probe_due(Time now) const {
    if (awaited_ <= sent_.settled() && !sent_.full()) return false;
    const Duration answer_time = round_trip_.smoothed() + 2 * round_trip_.deviation();
    return now - asked_at_ >= std::clamp(answer_time, min_probe_interval, max_probe_interval);
}

bool Connection::messages_due() const {
    return channels_.ready() && pacer_.admits_messages() && !sent_.full();
}

Bytes Connection::write(Bytes payload, Time now) {
    detail::require(payload.size() <= max_payload_size, "a payload is over max_payload_size");
    if (sent_.full() && !payload.empty()) return {};
    pacer_.advance(congestion_, now);
    const Header header = compose(payload.size(), now);

    std::uint8_t* end = std::ranges::copy(header_bits_.bytes(), packet_.data()).out;
    if (header.has_fragments) end = write_fragments(end, fragments_.items);
    end = std::ranges::copy(payload, end).out;
    const Bytes packet(packet_.data(), end);
    note_sent(header, packet.size(), payload.size(), now);
    return packet;
}

// Leaves the header in `header_bits_`, and any fragments in `fragments_`.
Header Connection::compose(std::size_t payload_size, Time now) {
    Header header{.sequence = sent_.next(),
                  .settled = sent_.settled(),
                  .acks = received_.report(now),
                  .probe = payload_size == 0 && probe_due(now),
                  .has_fragments = messages_due()};
    write_header(header_bits_, header);
    if (!header.has_fragments) return header;

    fragments_.items.clear();
    fragments_.room = max_packet_size - header_bits_.bytes().size() - payload_size;
    channels_.fill(fragments_, header.sequence);
    if (fragments_.items.empty()) {
        header.has_fragments = false;
        write_header(header_bits_, header);
    }
    return header;
}

void Connection::note_sent(const Header& header, std::size_t size, std::size_t payload_size,
                           Time now) {
    const bool has_payload = payload_size != 0;
    if (!header.stalled()) {
        sent_.add({now, static_cast<std::uint16_t>(size), has_payload});
        congestion_.send(size);
    }
    if (has_payload || header.has_fragments) awaited_ = sent_.next();
    if (has_payload || header.has_fragments || header.probe) asked_at_ = now;
    used_acks_ = true;
    used_channels_ = used_channels_ || header.has_fragments;
    pacer_.spend(size, header.has_fragments ? size - payload_size : 0);
    ++stats_.packets_sent;
    stats_.bytes_sent += size;
    carried_out_.add(header_bits_.bytes().size(), fragments_of(header));
}

Result<std::optional<Packet>> Connection::read(Bytes packet, Time now) {
    if (packet.size() > max_packet_size) return malformed("a packet is over the size limit");
    Bytes rest = packet;
    Header header;
    const Result<> parsed = read_header(rest, {received_.expected(), settled()}, header, gaps_);
    if (!parsed) return tl::unexpected(parsed.error());
    if (header.sequence < received_.expected()) return std::nullopt;

    if (const char* const fault = find_fault(header, rest)) return malformed(fault);
    const std::size_t header_size = packet.size() - rest.size();
    if (header.has_fragments) {
        const Result<> taken = take_fragments(rest, header.sequence);
        if (!taken) return tl::unexpected(taken.error());
    }
    if (rest.size() > max_payload_size) return malformed("a payload is over the size limit");

    received_.accept(header, header.probe || header.has_fragments || !rest.empty(), now);
    if (header.acks) apply(*header.acks, now);
    ++stats_.packets_received;
    stats_.bytes_received += packet.size();
    carried_in_.add(header_size, fragments_of(header));
    if (header.stalled()) return std::nullopt;
    return Packet{header.sequence, header.settled, rest};
}

// Null if the header agrees with all that came before it.
const char* Connection::find_fault(const Header& header, Bytes contents) const {
    if (header.settled < received_.peer_settled())
        return "a packet takes back fates that its sender knew";
    if (header.acks && !sent_.plausible(*header.acks))
        return "a packet acknowledges what was never sent";
    if (header.stalled() && !contents.empty()) return "a packet has contents but no sequence";
    return nullptr;
}

Result<> Connection::take_fragments(Bytes& contents, Sequence sequence) {
    used_channels_ = true;
    fragments_.items.clear();
    if (Result<> parsed = read_fragments(contents, fragments_.items); !parsed) return parsed;
    return channels_.accept(fragments_.items, sequence);
}

void Connection::apply(const Acks& acks, Time now) {
    const std::optional<Duration> sample = sent_.round_trip(acks, now);
    sent_.apply(acks, [this](Fate fate, const SentPacket& packet) { settle(fate, packet); });
    if (!sample || now - *sample < resumed_at_) return;
    round_trip_.add(*sample, now);
    congestion_.measure(*sample, now);
    stats_.round_trip = round_trip_.smoothed();
    stats_.jitter = round_trip_.deviation();
    stats_.bandwidth = congestion_.rate();
}

void Connection::settle(Fate fate, const SentPacket& packet) {
    channels_.settle(fate);
    congestion_.settle(packet.size, packet.at, fate.delivered);
    stats_.loss += ((fate.delivered ? 0 : 1) - stats_.loss) * loss_weight;
    if (!fate.delivered) ++stats_.packets_lost;
    if (!packet.has_payload) return;
    if (fates_.size() == max_unread_fates) fates_.pop();
    fates_.push(fate);
}

std::optional<Fate> Connection::next_fate() {
    if (fates_.empty()) return std::nullopt;
    const Fate fate = fates_.front();
    fates_.pop();
    return fate;
}

// Buffers that are in use keep their size, so that steady traffic never allocates.
void Connection::trim_when_quiet(Time now) {
    if (now < trim_at_) return;
    trim_at_ = now + quiet_period;
    if (!std::exchange(used_channels_, false)) {
        channels_.trim();
        fragments_ = {};
    }
    if (!std::exchange(used_acks_, false)) {
        sent_.trim();
        received_.trim();
        gaps_ = std::vector<Gap>();
        fates_.trim();
    }
}

std::size_t Connection::memory() const {
    // The header's writer doubles its buffer, and never needs more than this.
    constexpr std::size_t header_buffer = 128;
    return sizeof *this + sent_.memory() + received_.memory() + fates_.memory() +
           channels_.memory() + header_buffer + gaps_.capacity() * sizeof(Gap) +
           fragments_.items.capacity() * sizeof(Fragment);
}

}  // namespace ft
