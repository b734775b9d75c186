#include "transport/unreliable_channel.hpp"

#include <algorithm>

namespace ft {

void UnreliableSender::fill(FragmentList& list, Sequence sequence) {
    while (ready()) {
        // A distance too long for a tag names a packet with no fragment, which drops the message.
        const Sequence distance = previous_ ? sequence - *previous_ + 1 : 0;
        const auto tag =
            static_cast<std::uint32_t>(std::min<Sequence>(distance, fragment_tags - 1));
        const Fragment fragment = outbox_.fragment(outbox_.begin(), tag);
        if (!list.add(fragment)) return;
        outbox_.release(outbox_.begin());
        previous_ = fragment.last ? std::nullopt : std::optional(sequence);
    }
}

Result<> UnreliableReceiver::accept(const Fragment& fragment, Sequence sequence, Inbox& inbox) {
    const bool continues = fragment.tag != 0 && previous_ == sequence + 1 - fragment.tag;
    previous_.reset();
    if (!continues) partial_.clear();
    if (!continues && fragment.tag != 0) return {};

    if (partial_.size() + fragment.bytes.size() > max_unreliable_size)
        return malformed("an unreliable message is over the size limit");
    partial_.insert(partial_.end(), fragment.bytes.begin(), fragment.bytes.end());
    if (fragment.last) {
        inbox.push(Channel::unreliable, partial_);
        partial_.clear();
    } else {
        previous_ = sequence;
    }
    return {};
}

}  // namespace ft
