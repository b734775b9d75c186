#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "replication/packed_update.hpp"
#include "replication/private_lists.hpp"
#include "replication/receipts.hpp"

// A record: everything about one actor that has changed since the client last acknowledged it, in
// absolute values. Records alone replicate a world completely.

namespace ft::detail {

/// Why a client stops getting an actor. The first four are `EndReason`'s.
enum class Ending : std::uint8_t {
    destroyed,
    out_of_relevancy,
    rejected,
    level_change,
    concealed,
    torn_off
};

constexpr Ending ending_for(EndReason reason) { return static_cast<Ending>(reason); }

constexpr EndReason reason_for(Ending ending) {
    return ending <= Ending::level_change ? static_cast<EndReason>(ending)
                                          : EndReason::out_of_relevancy;
}

/// What a record says before its fields.
struct RecordHead {
    std::optional<Ending> ending;
    std::uint64_t calls = 0;  ///< How many reliable calls must have run before the ending shows.
    bool has_state = true;    ///< Only an ending can do without.
    const ClassLayout* spawn = nullptr;
    ActorId id;
    bool member = false;  ///< Of the prediction group, which then carries its predicted fields.
    std::optional<LaneMask> hot;
    FieldMask reset = 0;
    FieldMask fields = 0;
    std::vector<Receipt> receipts;
    const PrivateLists* private_lists = nullptr;  ///< On the server, if the viewer has any.
};

/// An ending is repeated as it was written, and may arrive when the actor has come back. Then its
/// state must not pass for the newer, so the record finishes with its tick.
inline bool tells_its_tick(const RecordHead& head) {
    return head.ending == Ending::out_of_relevancy && head.has_state;
}
Tick read_closing_tick(BitReader& in);

/// `mirror` may be null if there are no fields. Keyed lists send their changes after `since`.
void write_record(const RecordHead& head, const Catalog& catalog, const Mirror* mirror, Tick since,
                  Tick now, BitWriter& out);

/// Writes the record of the mirror's cold change for all viewers at once, if it can be.
void prepare_record(Mirror& mirror, const Catalog& catalog, BitWriter& scratch);

/// `known` is the class of the actor that the slot holds, if any.
RecordHead read_record_head(const Catalog& catalog, const ClassLayout* known, BitReader& in);
/// `packed` must have an update for each packed field of the record.
void read_record_fields(const RecordHead& head, const ClassLayout& layout, Lane* lanes,
                        std::span<PackedUpdate> packed, Tick now, BitReader& in);

}  // namespace ft::detail
