#include "transport/reliable_channel.hpp"

#include <algorithm>

namespace ft {

bool ReliableSender::send(std::uint64_t number, FragmentList& list, Sequence sequence) {
    const auto tag = static_cast<std::uint32_t>(number % fragment_tags);
    if (!list.add(outbox_.fragment(number, tag))) return false;
    in_flight_.push({sequence, number});
    return true;
}

void ReliableSender::fill(FragmentList& list, Sequence sequence) {
    while (!lost_.empty() && send(lost_.front(), list, sequence)) lost_.pop();
    while (lost_.empty() && may_send_next() && send(next_, list, sequence)) ++next_;
}

void ReliableSender::settle(Fate fate) {
    for (; !in_flight_.empty() && in_flight_.front().sequence == fate.sequence; in_flight_.pop()) {
        if (fate.delivered)
            outbox_.release(in_flight_.front().number);
        else
            lost_.push(in_flight_.front().number);
    }
}

std::size_t ReliableSender::memory() const {
    return outbox_.memory() + in_flight_.memory() + lost_.memory();
}

void ReliableSender::trim() {
    outbox_.trim();
    in_flight_.trim();
    lost_.trim();
}

Result<> ReliableReceiver::accept(const Fragment& fragment, Inbox& inbox) {
    const auto ahead = static_cast<std::size_t>((fragment.tag - next_) % fragment_tags);
    if (ahead == 0 && early_.empty()) return append(fragment.bytes, fragment.last, inbox);
    if (ahead >= reliable_window || (ahead < early_.size() && early_[ahead].filled))
        return malformed("a reliable fragment is repeated or too far ahead");

    while (early_.size() <= ahead) early_.push({});
    Slot& slot = early_[ahead];
    std::ranges::copy(fragment.bytes, slot.bytes.begin());
    slot.size = static_cast<std::uint16_t>(fragment.bytes.size());
    slot.last = fragment.last;
    slot.filled = true;

    for (; !early_.empty() && early_.front().filled; early_.pop()) {
        const Slot& first = early_.front();
        if (auto done = append({first.bytes.data(), first.size}, first.last, inbox); !done)
            return done;
    }
    return {};
}

Result<> ReliableReceiver::append(Bytes bytes, bool last, Inbox& inbox) {
    if (partial_.size() + bytes.size() > max_reliable_size)
        return malformed("a reliable message is over the size limit");
    partial_.insert(partial_.end(), bytes.begin(), bytes.end());
    ++next_;
    if (!last) return {};
    const bool kept = inbox.push(Channel::reliable, partial_);
    partial_.clear();
    if (!kept) return failure(ErrorCode::over_limit, "too many reliable messages are unread");
    return {};
}

void ReliableReceiver::trim() {
    early_.trim();
    partial_.shrink_to_fit();
}

}  // namespace ft
