#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "foretick/core/bits.hpp"
#include "foretick/transport/security.hpp"
#include "targets.hpp"

// Bytes on the wire are sealed, nested in lengths, packed without regard to byte boundaries, and
// depend on all that went before. A fuzzer that changed a recording of them would seldom get past
// the first check. So an input is a list of edits to what a real peer writes, as it writes it.

namespace ft::fuzz {

struct Edit {
    static constexpr std::size_t encoded_size = 16;

    // What to edit. Each target gives these three a meaning.
    std::uint8_t site = 0;
    std::uint8_t moment = 0;
    std::uint8_t choice = 0;

    // How.
    std::uint8_t kind = 0;
    std::uint8_t size = 0;
    std::uint32_t position = 0;
    std::uint64_t value = 0;
    bool whole_bytes = false;

    void apply(BitWriter& bits) const;
    [[nodiscard]] Blob applied_to(Bytes bytes) const;
};

/// An input: one byte, and then any number of edits.
struct Plot {
    static constexpr std::size_t longest_input = 1 + 12 * Edit::encoded_size;

    /// What most of the target's format is made of, and so most edits keep to.
    enum class Format : std::uint8_t { bits, bytes };

    Plot(Bytes input, Format format);

    std::uint8_t variant = 0;  ///< Chooses among the target's settings and games.
    std::vector<Edit> edits;
};

/// An input for each variant, whose edits change nothing but give the fuzzer something to mutate.
std::vector<Blob> harmless_plots(unsigned variants);

/// With seeded entropy and a clock that stands still.
Environment repeatable_environment(std::uint64_t seed);

}  // namespace ft::fuzz
