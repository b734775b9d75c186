#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "foretick/transport/address.hpp"

namespace ft {

/// At which of this machine's addresses each peer last reached it. A peer, or its router, drops an
/// answer that comes from any other.
class ReplyAddresses {
public:
    /// It knows at least this many of the latest peers, and at most twice as many.
    static constexpr std::size_t capacity = 4096;

    void remember(const Address& peer, const Address& local) {
        if (recent_.size() == capacity && !recent_.contains(peer))
            older_ = std::exchange(recent_, {});
        recent_[peer] = local;
    }

    void forget(const Address& peer) {
        recent_.erase(peer);
        older_.erase(peer);
    }

    [[nodiscard]] std::optional<Address> find(const Address& peer) const {
        for (const auto* known : {&recent_, &older_})
            if (const auto found = known->find(peer); found != known->end()) return found->second;
        return std::nullopt;
    }

private:
    // Ordered, because senders choose the keys and could make hashes collide.
    std::map<Address, Address> recent_, older_;
};

}  // namespace ft
