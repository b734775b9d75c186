#pragma once

#include <optional>

#include "core/ring.hpp"
#include "core/run_queue.hpp"
#include "transport/packet.hpp"

namespace ft {

/// Whole messages of both channels that wait to be read, in the order they were completed.
class Inbox {
public:
    /// False if the channel already has as much waiting as it may.
    bool push(Channel channel, Bytes message);

    /// Valid until the next `push` or `trim`.
    std::optional<Message> pop();

    [[nodiscard]] std::size_t memory() const { return bytes_.memory() + entries_.memory(); }
    void trim();

private:
    struct Entry {
        std::uint32_t size = 0;
        Channel channel = Channel::unreliable;
    };
    struct Backlog {
        std::size_t bytes = 0;
        std::size_t messages = 0;
    };
    Backlog& backlog(Channel channel) {
        return channel == Channel::reliable ? reliable_ : unreliable_;
    }

    detail::RunQueue<std::uint8_t> bytes_;
    detail::Ring<Entry> entries_;
    Backlog reliable_;
    Backlog unreliable_;
};

}  // namespace ft
