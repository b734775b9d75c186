#pragma once

#include "core/ring.hpp"
#include "core/run_queue.hpp"
#include "transport/packet_format.hpp"

namespace ft {

/// Messages that wait to leave, cut into fragments that are numbered from zero.
class Outbox {
public:
    explicit Outbox(Channel channel) : channel_(channel) {}

    /// Refuses a message that is past one of the channel's limits.
    Result<> push(Bytes message);

    [[nodiscard]] std::uint64_t begin() const { return begin_; }
    [[nodiscard]] std::uint64_t end() const { return begin_ + pieces_.size(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_.size(); }

    /// Valid until the next `push` or `trim`.
    [[nodiscard]] Fragment fragment(std::uint64_t number, std::uint32_t tag) const;

    /// Done with, in any order. `begin` moves past those at the front.
    void release(std::uint64_t number);

    [[nodiscard]] std::size_t memory() const { return bytes_.memory() + pieces_.memory(); }
    void trim();

private:
    struct Piece {
        std::uint64_t position = 0;
        std::uint16_t size = 0;
        bool last = false;
        bool released = false;
    };

    Channel channel_;
    detail::RunQueue<std::uint8_t> bytes_;
    detail::Ring<Piece> pieces_;
    std::uint64_t begin_ = 0;
    std::size_t messages_ = 0;
};

}  // namespace ft
