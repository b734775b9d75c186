#pragma once

#include <cstdint>

#include "world/state.hpp"

// A prediction group, or a record that is too long for one packet, is cut into parts that go in
// successive packets of one tick. It counts only if all of them arrive.

namespace ft::detail {

/// What a packet says of the part that it carries.
struct Part {
    std::uint32_t number = 0;  ///< Among all the parts of its tick. The group's come first.
    bool of_record = false;
    bool first = true;
    bool last = false;

    void write(BitWriter& out) const {
        out.write_number(number);
        out.write_flag(last);
        if (out.write_flag(of_record)) out.write_flag(first);
    }

    static Part read(BitReader& in) {
        Part part{.number = in.read_below(std::uint64_t{1} << 32)};
        part.last = in.read_flag();
        part.of_record = in.read_flag();
        part.first = part.of_record ? in.read_flag() : part.number == 0;
        return part;
    }
};

/// Follows the parts that arrive. Sender and receiver each have one, and so agree on what is whole.
class PartRun {
public:
    /// False if an earlier part of the same thing is missing.
    bool add(Tick tick, const Part& part) {
        const bool unbroken = part.first || (tick == tick_ && part.number == next_);
        tick_ = unbroken && !part.last ? tick : never;
        next_ = part.number + 1;
        return unbroken;
    }

private:
    Tick tick_ = never;
    std::uint32_t next_ = 0;
};

}  // namespace ft::detail
