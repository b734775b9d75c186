#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "replication/mirror.hpp"

// A receipt tells one client that an actor's state includes what the server made of something that
// the client predicted. It is in every record of that actor until one is acknowledged, so that no
// such state can arrive without it.

namespace ft::detail {

/// A digest of a prediction key.
enum class Receipt : std::uint32_t {};

/// The most in one record. Beyond it the oldest give way.
inline constexpr std::size_t max_receipts = 32;

Receipt receipt_for(PredictionKey key);

void write_receipts(const std::vector<Receipt>& receipts, BitWriter& out);
std::vector<Receipt> read_receipts(BitReader& in);

/// The receipts that one viewer is not known to have.
class PendingReceipts {
public:
    void add(SlotIndex slot, Receipt receipt, Tick now);
    void acknowledge(SlotIndex slot, Tick tick);
    void forget(SlotIndex slot) { slots_.erase(slot); }

    [[nodiscard]] bool any(SlotIndex slot) const { return slots_.contains(slot); }
    [[nodiscard]] std::vector<Receipt> of(SlotIndex slot) const;
    [[nodiscard]] std::size_t memory() const;

private:
    struct Pending {
        Receipt receipt;
        Tick since;
    };

    std::map<SlotIndex, std::vector<Pending>> slots_;
};

}  // namespace ft::detail
