#include "transport/inbox.hpp"

namespace ft {

bool Inbox::push(Channel channel, Bytes message) {
    const std::size_t limit =
        channel == Channel::reliable ? max_reliable_backlog : max_unreliable_backlog;
    Backlog& waiting = backlog(channel);
    if (waiting.bytes + message.size() > limit || waiting.messages == max_waiting_messages)
        return false;
    waiting.bytes += message.size();
    ++waiting.messages;
    bytes_.push(message);
    entries_.push({static_cast<std::uint32_t>(message.size()), channel});
    return true;
}

std::optional<Message> Inbox::pop() {
    if (entries_.empty()) return std::nullopt;
    const auto [size, channel] = entries_.front();
    const Message message{channel, bytes_.view(bytes_.begin(), size)};
    backlog(channel).bytes -= size;
    --backlog(channel).messages;
    bytes_.pop(size);
    entries_.pop();
    return message;
}

void Inbox::trim() {
    bytes_.trim();
    entries_.trim();
}

}  // namespace ft
