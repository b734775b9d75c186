#include "replication/receipts.hpp"

#include "foretick/core/random.hpp"

namespace ft::detail {
namespace {

constexpr unsigned receipt_bits = 32;

}  // namespace

Receipt receipt_for(PredictionKey key) {
    return static_cast<Receipt>(Random(key.current).next() >> receipt_bits);
}

void write_receipts(const std::vector<Receipt>& receipts, BitWriter& out) {
    out.write_number(receipts.size() - 1);
    for (const Receipt receipt : receipts)
        out.write(static_cast<std::uint32_t>(receipt), receipt_bits);
}

std::vector<Receipt> read_receipts(BitReader& in) {
    std::vector<Receipt> receipts(std::size_t{in.read_below(max_receipts)} + 1);
    for (Receipt& receipt : receipts) receipt = static_cast<Receipt>(in.read(receipt_bits));
    return receipts;
}

void PendingReceipts::add(SlotIndex slot, Receipt receipt, Tick now) {
    std::vector<Pending>& pending = slots_[slot];
    if (pending.size() == max_receipts) pending.erase(pending.begin());
    pending.push_back({receipt, now});
}

void PendingReceipts::acknowledge(SlotIndex slot, Tick tick) {
    const auto found = slots_.find(slot);
    if (found == slots_.end()) return;
    std::erase_if(found->second, [&](const Pending& pending) { return pending.since <= tick; });
    if (found->second.empty()) slots_.erase(found);
}

std::vector<Receipt> PendingReceipts::of(SlotIndex slot) const {
    std::vector<Receipt> receipts;
    if (const auto found = slots_.find(slot); found != slots_.end()) {
        for (const Pending& pending : found->second) receipts.push_back(pending.receipt);
    }
    return receipts;
}

std::size_t PendingReceipts::memory() const {
    constexpr std::size_t map_node = 72;
    std::size_t bytes = 0;
    for (const auto& [slot, pending] : slots_)
        bytes += map_node + pending.capacity() * sizeof(Pending);
    return bytes;
}

}  // namespace ft::detail
