#include "transport/channels.hpp"

namespace ft {

void Channels::fill(FragmentList& list, Sequence sequence) {
    const auto take_turns = [&](auto& first, auto& second) {
        first.fill(list, sequence);
        // A channel keeps its turn until it has used it, or large fragments could wait for ever.
        if (!list.items.empty()) reliable_first_ = !reliable_first_;
        second.fill(list, sequence);
    };
    if (reliable_first_)
        take_turns(reliable_out_, unreliable_out_);
    else
        take_turns(unreliable_out_, reliable_out_);
}

Result<> Channels::accept(std::span<const Fragment> fragments, Sequence sequence) {
    for (const Fragment& fragment : fragments) {
        Result<> accepted = fragment.channel == Channel::reliable
                                ? reliable_in_.accept(fragment, inbox_)
                                : unreliable_in_.accept(fragment, sequence, inbox_);
        if (!accepted) return accepted;
    }
    return {};
}

std::size_t Channels::memory() const {
    return reliable_out_.memory() + unreliable_out_.memory() + reliable_in_.memory() +
           unreliable_in_.memory() + inbox_.memory();
}

void Channels::trim() {
    reliable_out_.trim();
    unreliable_out_.trim();
    reliable_in_.trim();
    unreliable_in_.trim();
    inbox_.trim();
}

}  // namespace ft
