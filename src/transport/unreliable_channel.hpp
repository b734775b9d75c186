#pragma once

#include <optional>
#include <vector>

#include "transport/inbox.hpp"
#include "transport/outbox.hpp"

// An unreliable fragment's tag is 0 if it starts a message, and otherwise one more than the number
// of packets since the fragment before it. Packets are read in order, so the receiver builds one
// message at a time and knows exactly when a piece of it is missing.

namespace ft {

class UnreliableSender {
public:
    Result<> push(Bytes message) { return outbox_.push(message); }

    /// Whether `fill` has anything to add to an empty packet.
    [[nodiscard]] bool ready() const { return outbox_.begin() != outbox_.end(); }
    [[nodiscard]] std::size_t backlog() const { return outbox_.bytes(); }

    /// Adds what fits to the packet `sequence`.
    void fill(FragmentList& list, Sequence sequence);

    [[nodiscard]] std::size_t memory() const { return outbox_.memory(); }
    void trim() { outbox_.trim(); }

private:
    Outbox outbox_{Channel::unreliable};
    std::optional<Sequence>
        previous_;  // The packet with the latest piece of an unfinished message.
};

class UnreliableReceiver {
public:
    /// Puts the message that `fragment` completes into `inbox`, or drops it if that is full.
    Result<> accept(const Fragment& fragment, Sequence sequence, Inbox& inbox);

    [[nodiscard]] std::size_t memory() const { return partial_.capacity(); }
    void trim() { partial_.shrink_to_fit(); }

private:
    std::vector<std::uint8_t> partial_;
    std::optional<Sequence> previous_;  // The packet with the latest piece of `partial_`.
};

}  // namespace ft
