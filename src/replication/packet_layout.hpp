#pragma once

// The payload of a server's packet. It decodes without the other packets of its tick.
//
//   tick      its distance past the newest tick in the ledger, less one
//   extras    a flag; if set, a flag and the loading progress, then a flag for one of these, and
//             a flag for which: the whole group, or a part of a long group or record. A part of
//             the group says first which of its members have left since it was frozen
//   lists     each a 1, the order of its gaps, and items: a gap in slots, the slot's record or
//             stream entry, and a flag for more; then a 0
//   stream    if the ledger has entries: a flag, the first rank, and entries to the last or a stop

namespace ft::detail {

inline constexpr unsigned tick_distance_order = 3;
inline constexpr unsigned gap_order_bits = 4;
inline constexpr unsigned progress_order = 6;

}  // namespace ft::detail
