#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "foretick/transport/link.hpp"

namespace ft {

/// Copies of datagrams, by the time they are due and then in the order they came. Buffers are
/// reused, so a warm queue does not allocate.
class DatagramQueue {
public:
    /// False if `max_waiting_datagrams` are already there.
    bool push(Time due, const Address& peer, Bytes bytes);

    /// The first datagram that is due, with its peer as `from`. Valid until the next `pop`.
    std::optional<Datagram> pop(Time now);

private:
    struct Slot {
        Address peer;
        std::vector<std::uint8_t> bytes;
    };
    struct Entry {
        Time due;
        std::uint64_t order;
        std::size_t slot;
    };
    static bool later(const Entry& a, const Entry& b);

    std::vector<Entry> heap_;
    std::vector<Slot> slots_;
    std::vector<std::size_t> free_;
    std::optional<std::size_t> lent_;
    std::uint64_t pushed_ = 0;
};

}  // namespace ft
