#pragma once

#include <array>
#include <functional>
#include <vector>

#include "replication/group_meter.hpp"
#include "replication/parts.hpp"
#include "replication/record.hpp"

namespace ft::detail {

/// What a server's payload cannot be read without. Both of its ends know it.
struct Downlink {
    const Ledger& ledger;
    const std::vector<Word>& group;
    std::function<const ClassLayout*(SlotIndex)> class_in;

    /// Of a `Viewer` or a `Receiver`, which must outlive it.
    static Downlink of(const auto& end) {
        return {end.ledger(), end.group_words(),
                [&end](SlotIndex slot) { return end.class_in(slot); }};
    }
};

/// Counts the bits of a server's payloads by walking over them afterwards, so that neither their
/// writer nor their reader pays anything for it. packet_layout.hpp says what it walks over.
class DownlinkMeter {
public:
    DownlinkMeter(const Catalog& catalog, Downlink link, std::size_t acknowledgements,
                  CostTable& costs);

    /// For a payload that was just sent or read, before any further fate is settled.
    void count(Bytes payload);

    /// What one of the server's messages is for.
    [[nodiscard]] CostKey purpose(Bytes message) const;

private:
    void count_extras(Tick tick, CountingReader& in);
    void count_part(Tick tick, CountingReader& in);
    void count_lists(CountingReader& in);
    bool count_entry(const Ledger::Entry& entry, CountingReader& in);
    void count_motion(const ClassLayout& layout, LaneMask hot, unsigned code, CountingReader& in);
    void count_record(SlotIndex slot, CountingReader& in);

    const Catalog& catalog_;
    Downlink link_;
    CostTable& costs_;
    GroupMeter group_;
    PartReceiver parts_;
    std::size_t framing_ = 0;  // In the payload in hand.

    // Scratch space.
    Buffer bytes_;
    std::vector<Lane> lanes_;
    std::array<PackedUpdate, 1> packed_;
};

}  // namespace ft::detail
