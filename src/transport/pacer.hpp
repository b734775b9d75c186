#pragma once

#include <cstddef>

#include "foretick/core/time.hpp"
#include "transport/congestion.hpp"

namespace ft {

/// Turns a rate into the bytes that may leave now, and shares them between payloads and messages.
/// Either may use all that the other leaves, and messages are sure of half.
class Pacer {
public:
    /// It starts as though it had been idle.
    explicit Pacer(Time now);

    /// Earns credit for the time since the last call, and tells `congestion` if it had run out.
    void advance(Congestion& congestion, Time now);

    /// The payload bytes that may leave, while messages of `backlog` bytes also want to.
    [[nodiscard]] std::size_t allowance(std::size_t backlog) const;
    [[nodiscard]] bool admits_messages() const { return credit_ > 0 || message_credit_ > 0; }

    /// Pays for a packet of `size` bytes, of which `for_messages` were spent on messages.
    void spend(std::size_t size, std::size_t for_messages);

private:
    double credit_;
    double message_credit_;
    Time advanced_at_;
    Time allowed_at_;  // When the credit was last worth a packet.
};

}  // namespace ft
