#include "transport/packet_format.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>

namespace ft {
namespace {

constexpr unsigned settled_bits = 11;
constexpr unsigned distance_bits = 4;
constexpr Sequence long_distance = (1U << distance_bits) - 1;
constexpr unsigned long_distance_order = 4;
constexpr unsigned acks_begin_bits = 12;
constexpr unsigned first_run_order = 3;
constexpr unsigned run_order = 2;
constexpr unsigned held_order = 2;
constexpr std::uint64_t max_held_ms = 60'000;

static_assert(max_unsettled_packets + max_overtaking_packets < (1U << settled_bits));

// No gap starts past this bit, which leaves room for the longest one and all that follows it.
constexpr std::size_t last_gap_bit = max_header_size * 8 - 80;

// The 24 bits before each fragment.
constexpr std::uint32_t more_flag = 1;
constexpr std::uint32_t reliable_flag = 2;
constexpr std::uint32_t last_flag = 4;
constexpr unsigned tag_shift = 3;
constexpr unsigned size_shift = 13;

constexpr Sequence low_bits(Sequence value, unsigned bits) {
    return value & ((Sequence{1} << bits) - 1);
}

// The latest sequence with the low bits that follow, and not after `limit`. Fails if there is none.
Sequence read_up_to(BitReader& in, unsigned bits, Sequence limit) {
    const Sequence behind = low_bits(limit - in.read(bits), bits);
    if (behind <= limit) return limit - behind;
    in.fail();
    return 0;
}

void write_acks(BitWriter& out, const Acks& acks) {
    const auto run_end = [&](std::size_t gap) {
        return gap < acks.gaps.size() ? acks.gaps[gap].begin : acks.end;
    };
    out.write(low_bits(acks.begin, acks_begin_bits), acks_begin_bits);
    out.write_number(run_end(0) - acks.begin, first_run_order);
    std::size_t written = 0;
    while (out.write_flag(written < acks.gaps.size() && out.bit_count() <= last_gap_bit)) {
        const Gap& gap = acks.gaps[written++];
        out.write_number(gap.end - gap.begin - 1);
        out.write_number(run_end(written) - gap.end, run_order);
    }
    const auto held = std::chrono::floor<std::chrono::milliseconds>(acks.held.value_or(Duration{}));
    const auto held_ms = static_cast<std::uint64_t>(held.count());
    const bool timed = acks.held && written == acks.gaps.size() && held_ms < max_held_ms;
    out.write_number(timed ? held_ms + 1 : 0, held_order);
}

void read_acks(BitReader& in, Sequence settled, Acks& acks, std::vector<Gap>& gaps) {
    acks.begin = read_up_to(in, acks_begin_bits, settled);
    acks.end = acks.begin + in.read_below(max_unsettled_packets + 1, first_run_order);
    gaps.clear();
    while (in.read_flag()) {
        gaps.push_back({acks.end, acks.end + 1 + in.read_below(max_unsettled_packets)});
        acks.end = gaps.back().end + in.read_below(max_unsettled_packets, run_order);
        if (acks.end - acks.begin > max_unsettled_packets) in.fail();
    }
    acks.gaps = gaps;
    if (const std::uint32_t held = in.read_below(max_held_ms + 1, held_order); held != 0)
        acks.held = std::chrono::milliseconds(held - 1);
}

}  // namespace

tl::unexpected<Error> malformed(const char* what) { return failure(ErrorCode::malformed, what); }

void write_header(BitWriter& out, const Header& header) {
    const Sequence distance = header.sequence - header.settled;
    out.clear();
    out.write(low_bits(header.settled, settled_bits), settled_bits);
    out.write(std::min(distance, long_distance), distance_bits);
    if (distance >= long_distance) out.write_number(distance - long_distance, long_distance_order);
    if (!out.write_flag(header.probe || header.has_fragments || header.acks)) return;
    out.write_flag(header.probe);
    out.write_flag(header.has_fragments);
    out.write_flag(header.acks.has_value());
    if (header.acks) write_acks(out, *header.acks);
}

Result<> read_header(Bytes& bytes, HeaderContext context, Header& header, std::vector<Gap>& gaps) {
    // A reader is slow near its end, and a packet of acks is all end.
    constexpr std::size_t word_size = sizeof(std::uint64_t);
    std::array<std::uint8_t, max_header_size + word_size> padded;
    const Bytes most = bytes.first(std::min(bytes.size(), max_header_size));
    std::fill_n(std::ranges::copy(most, padded.begin()).out, word_size, std::uint8_t{0});
    BitReader in(Bytes(padded).first(most.size() + word_size));

    header.settled = read_up_to(in, settled_bits, context.expected);
    Sequence distance = in.read(distance_bits);
    if (distance == long_distance)
        distance += in.read_below(max_unsettled_packets - long_distance + 1, long_distance_order);
    header.sequence = header.settled + distance;
    if (in.read_flag()) {
        header.probe = in.read_flag();
        header.has_fragments = in.read_flag();
        if (in.read_flag()) read_acks(in, context.settled, header.acks.emplace(), gaps);
    }
    const std::uint64_t padding = in.read(static_cast<unsigned>(in.bits_left() % 8));
    const std::size_t size = most.size() + word_size - in.bits_left() / 8;
    if (!in.ok() || padding != 0 || size > most.size())
        return malformed("a packet's header is cut short or impossible");
    bytes = bytes.subspan(size);
    return {};
}

std::uint8_t* write_fragments(std::uint8_t* out, std::span<const Fragment> fragments) {
    for (const Fragment& fragment : fragments) {
        std::size_t word = (fragment.tag << tag_shift) | (fragment.bytes.size() << size_shift);
        if (&fragment != &fragments.back()) word |= more_flag;
        if (fragment.channel == Channel::reliable) word |= reliable_flag;
        if (fragment.last) word |= last_flag;
        std::memcpy(out, &word, fragment_header_size);
        out = std::ranges::copy(fragment.bytes, out + fragment_header_size).out;
    }
    return out;
}

Result<> read_fragments(Bytes& bytes, std::vector<Fragment>& fragments) {
    for (std::uint32_t word = more_flag; (word & more_flag) != 0;) {
        if (bytes.size() < fragment_header_size) return malformed("a fragment is cut short");
        std::memcpy(&word, bytes.data(), fragment_header_size);
        bytes = bytes.subspan(fragment_header_size);
        const std::size_t size = word >> size_shift;
        const bool last = (word & last_flag) != 0;
        if (size > bytes.size()) return malformed("a fragment is cut short");
        if (last ? size > max_fragment_size : size != max_fragment_size)
            return malformed("a fragment has an impossible size");
        const auto channel = (word & reliable_flag) != 0 ? Channel::reliable : Channel::unreliable;
        fragments.push_back(
            {channel, (word >> tag_shift) % fragment_tags, last, bytes.first(size)});
        bytes = bytes.subspan(size);
    }
    return {};
}

}  // namespace ft
