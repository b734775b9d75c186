#pragma once

#include <array>
#include <vector>

#include "transport/inbox.hpp"
#include "transport/outbox.hpp"

// A reliable fragment's tag is the low bits of its number. It is sent again only when its packet is
// known to be lost, so it never arrives twice.

namespace ft {

/// How far past the oldest unacknowledged fragment the sender goes.
inline constexpr std::size_t reliable_window = fragment_tags / 2;

class ReliableSender {
public:
    Result<> push(Bytes message) { return outbox_.push(message); }

    /// Whether `fill` has anything to add to an empty packet.
    [[nodiscard]] bool ready() const { return !lost_.empty() || may_send_next(); }
    [[nodiscard]] std::size_t backlog() const { return outbox_.bytes(); }

    /// Adds what fits to the packet `sequence`, lost fragments first.
    void fill(FragmentList& list, Sequence sequence);

    /// Takes the fate of every packet, in order.
    void settle(Fate fate);

    [[nodiscard]] std::size_t memory() const;
    void trim();

private:
    struct Flight {
        Sequence sequence = 0;
        std::uint64_t number = 0;
    };

    [[nodiscard]] bool may_send_next() const {
        return next_ < outbox_.end() && next_ - outbox_.begin() < reliable_window;
    }
    bool send(std::uint64_t number, FragmentList& list, Sequence sequence);

    Outbox outbox_{Channel::reliable};
    detail::Ring<Flight> in_flight_;
    detail::Ring<std::uint64_t> lost_;
    std::uint64_t next_ = 0;
};

class ReliableReceiver {
public:
    /// Puts the messages that `fragment` completes into `inbox`. Fails if they do not fit.
    Result<> accept(const Fragment& fragment, Inbox& inbox);

    /// The next fragment's number, if any bytes wait for it.
    [[nodiscard]] std::optional<std::uint64_t> missing() const {
        return early_.empty() && partial_.empty() ? std::nullopt : std::optional(next_);
    }

    [[nodiscard]] std::size_t memory() const { return early_.memory() + partial_.capacity(); }
    void trim();

private:
    struct Slot {
        std::array<std::uint8_t, max_fragment_size> bytes{};
        std::uint16_t size = 0;
        bool last = false;
        bool filled = false;
    };

    Result<> append(Bytes bytes, bool last, Inbox& inbox);

    detail::Ring<Slot> early_;  // Fragment `next_` and those after it, while it is missing.
    std::vector<std::uint8_t> partial_;
    std::uint64_t next_ = 0;
};

}  // namespace ft
