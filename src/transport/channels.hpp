#pragma once

#include "transport/reliable_channel.hpp"
#include "transport/unreliable_channel.hpp"

namespace ft {

/// Both channels of one connection, in both directions.
class Channels {
public:
    Result<> send(Channel channel, Bytes message) {
        return channel == Channel::reliable ? reliable_out_.push(message)
                                            : unreliable_out_.push(message);
    }
    std::optional<Message> next_message() { return inbox_.pop(); }

    /// Whether `fill` has anything to add to an empty packet.
    [[nodiscard]] bool ready() const { return reliable_out_.ready() || unreliable_out_.ready(); }

    /// The bytes queued on the channels that are ready.
    [[nodiscard]] std::size_t backlog() const {
        return (reliable_out_.ready() ? reliable_out_.backlog() : 0) + unreliable_out_.backlog();
    }

    [[nodiscard]] std::size_t reliable_backlog() const { return reliable_out_.backlog(); }

    [[nodiscard]] std::optional<std::uint64_t> missing_fragment() const {
        return reliable_in_.missing();
    }

    /// Adds what fits to the packet `sequence`. The channels take turns to go first.
    void fill(FragmentList& list, Sequence sequence);
    void settle(Fate fate) { reliable_out_.settle(fate); }
    Result<> accept(std::span<const Fragment> fragments, Sequence sequence);

    [[nodiscard]] std::size_t memory() const;
    void trim();

private:
    ReliableSender reliable_out_;
    UnreliableSender unreliable_out_;
    ReliableReceiver reliable_in_;
    UnreliableReceiver unreliable_in_;
    Inbox inbox_;
    bool reliable_first_ = true;
};

}  // namespace ft
