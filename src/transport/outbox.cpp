#include "transport/outbox.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace ft {

Result<> Outbox::push(Bytes message) {
    const bool reliable = channel_ == Channel::reliable;
    const char* const name = reliable ? "reliable" : "unreliable";
    const std::size_t max_size = reliable ? max_reliable_size : max_unreliable_size;
    const std::size_t max_backlog = reliable ? max_reliable_backlog : max_unreliable_backlog;
    if (message.size() > max_size)
        return failure(ErrorCode::over_limit,
                       fmt::format("a message of {} bytes is over the {} channel's limit of {}",
                                   message.size(), name, max_size));
    if (bytes_.size() + message.size() > max_backlog || messages_ == max_waiting_messages)
        return failure(ErrorCode::over_limit,
                       fmt::format("the {} channel's queue is full, with {} messages of {} bytes",
                                   name, messages_, bytes_.size()));

    std::uint64_t position = bytes_.end();
    bytes_.push(message);
    ++messages_;
    for (bool last = false; !last; position += max_fragment_size) {
        const auto size = std::min<std::uint64_t>(bytes_.end() - position, max_fragment_size);
        last = position + size == bytes_.end();
        pieces_.push({position, static_cast<std::uint16_t>(size), last});
    }
    return {};
}

Fragment Outbox::fragment(std::uint64_t number, std::uint32_t tag) const {
    const Piece& piece = pieces_[static_cast<std::size_t>(number - begin_)];
    return {channel_, tag, piece.last, bytes_.view(piece.position, piece.size)};
}

void Outbox::release(std::uint64_t number) {
    pieces_[static_cast<std::size_t>(number - begin_)].released = true;
    for (; !pieces_.empty() && pieces_.front().released; ++begin_) {
        if (pieces_.front().last) --messages_;
        bytes_.pop(pieces_.front().size);
        pieces_.pop();
    }
}

void Outbox::trim() {
    bytes_.trim();
    pieces_.trim();
}

}  // namespace ft
