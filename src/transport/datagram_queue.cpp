#include "transport/datagram_queue.hpp"

#include <algorithm>

#include "foretick/transport/sim_network.hpp"

namespace ft {

bool DatagramQueue::later(const Entry& a, const Entry& b) {
    return a.due != b.due ? a.due > b.due : a.order > b.order;
}

bool DatagramQueue::push(Time due, const Address& peer, Bytes bytes) {
    if (heap_.size() == max_waiting_datagrams) return false;
    if (free_.empty()) {
        free_.push_back(slots_.size());
        slots_.emplace_back().bytes.reserve(max_datagram_size);
    }
    Slot& slot = slots_[free_.back()];
    slot.peer = peer;
    slot.bytes.assign(bytes.begin(), bytes.end());
    heap_.push_back({due, pushed_++, free_.back()});
    std::ranges::push_heap(heap_, later);
    free_.pop_back();
    return true;
}

std::optional<Datagram> DatagramQueue::pop(Time now) {
    if (lent_) free_.push_back(*lent_);
    lent_.reset();
    if (heap_.empty() || heap_.front().due > now) return std::nullopt;
    const Slot& slot = slots_[lent_.emplace(heap_.front().slot)];
    std::ranges::pop_heap(heap_, later);
    heap_.pop_back();
    return Datagram{slot.peer, slot.bytes};
}

}  // namespace ft
