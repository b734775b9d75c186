#pragma once

#include <optional>
#include <span>
#include <vector>

#include "foretick/core/bits.hpp"
#include "foretick/core/error.hpp"
#include "foretick/core/time.hpp"
#include "transport/packet.hpp"

// A packet is a header, any fragments of messages, and the payload. docs/wire.md has the bits.

namespace ft {

inline constexpr std::size_t max_header_size = max_packet_size - max_payload_size;
inline constexpr std::size_t fragment_header_size = 3;
inline constexpr std::size_t max_fragment_size = max_payload_size - fragment_header_size;
inline constexpr std::uint32_t fragment_tags = 1024;

/// A run of packets that were lost, from `begin` up to but excluding `end`.
struct Gap {
    Sequence begin;
    Sequence end;
};

/// The fates of the packets from `begin` up to but excluding `end`: all arrived but the gaps.
struct Acks {
    Sequence begin = 0;
    Sequence end = 0;
    std::span<const Gap> gaps;
    std::optional<Duration> held;  ///< How long ago the last of them arrived, if that is known.
};

struct Header {
    Sequence sequence = 0;
    Sequence settled = 0;
    std::optional<Acks> acks;  ///< Writing keeps as many of the oldest as fit.
    bool probe = false;        ///< It asks for acks at once, whatever else it holds.
    bool has_fragments = false;

    /// A sender with no sequence free still sends headers. They are not packets in their own right:
    /// `sequence` stays unused, and they say that all before it were sent.
    [[nodiscard]] bool stalled() const { return sequence - settled == max_unsettled_packets; }
};

/// What a reader knows, from which it restores the high bits of sequences.
struct HeaderContext {
    Sequence expected;  ///< One past the newest packet that it has heard of.
    Sequence settled;   ///< Of its own packets.
};

/// A piece of a message.
struct Fragment {
    Channel channel;
    std::uint32_t tag;  ///< Below `fragment_tags`. Each channel gives it a meaning.
    bool last;          ///< It ends its message.
    Bytes bytes;
};

/// The fragments for one packet, and the bytes that are still free in it.
struct FragmentList {
    std::vector<Fragment> items;
    std::size_t room = 0;

    /// False if it does not fit.
    bool add(const Fragment& fragment) {
        const std::size_t size = fragment_header_size + fragment.bytes.size();
        if (size > room) return false;
        room -= size;
        items.push_back(fragment);
        return true;
    }
};

/// Takes at most `max_header_size` bytes.
void write_header(BitWriter& out, const Header& header);

/// Takes the front of `bytes` into a fresh `header`, whose acks then point into `gaps`. The acks of
/// a header that was overtaken are well formed but may have the wrong high bits.
Result<> read_header(Bytes& bytes, HeaderContext context, Header& header, std::vector<Gap>& gaps);

/// Returns the end of what it wrote.
std::uint8_t* write_fragments(std::uint8_t* out, std::span<const Fragment> fragments);

/// Takes one or more fragments off the front of `bytes`, and appends them to `fragments`.
Result<> read_fragments(Bytes& bytes, std::vector<Fragment>& fragments);

/// The error for something that no Foretick peer would send.
[[nodiscard]] tl::unexpected<Error> malformed(const char* what);

}  // namespace ft
