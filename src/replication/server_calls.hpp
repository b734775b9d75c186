#pragma once

#include <cstdint>
#include <vector>

#include "world/state.hpp"

// Calls from a client to the server.

namespace ft::detail {

void write_server_call(const OutgoingCall& call, BitWriter& out);

struct DroppedCalls {
    std::uint64_t not_owned = 0;
    std::uint64_t invalid = 0;
    std::uint64_t over_rate = 0;
};

/// One client's calls, from their arrival to the next tick. The rate limits bound the queue.
class ServerCalls {
public:
    explicit ServerCalls(PlayerRecord& player);

    /// Takes a message after its kind. False if it is malformed.
    bool read(BitReader& in);
    void run();

    [[nodiscard]] const DroppedCalls& dropped() const { return dropped_; }

private:
    struct Call {
        ActorId actor;
        const MessageLayout* rpc;
        Value arguments;
    };
    struct Budget {
        double spent = 0;
        Tick at;
    };

    bool spend(const MessageLayout& rpc);

    PlayerRecord& player_;
    std::vector<Call> calls_;
    std::vector<Budget> budgets_;  // For each function.
    DroppedCalls dropped_;
};

}  // namespace ft::detail
