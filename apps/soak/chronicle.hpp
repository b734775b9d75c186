#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "things.hpp"

namespace soak {

/// A thing as a hash of each field.
struct Digest {
    Digest() : Digest(Thing{}) {}
    /// Unless `privy`, without the restricted items.
    explicit Digest(const Thing& thing, bool privy = true);

    [[nodiscard]] Fields differences(const Digest& from) const;
    friend bool operator==(const Digest&, const Digest&) = default;

    std::array<std::uint64_t, field_count> hashes{};
};

std::string names(Fields fields);

/// What one client is entitled to of one thing.
struct Sight {
    bool visible = false;
    bool wanted = false;  ///< Relevant as well.
    bool member = false;  ///< Of its prediction group.
    bool privy = false;
    Fields allowed = 0;

    friend bool operator==(const Sight&, const Sight&) = default;
};

/// Both ends included.
struct Ticks {
    ft::Tick first;
    ft::Tick last;
};

/// One thing on every tick that the server sent, with what one client was entitled to.
class Chronicle {
public:
    struct Entry {
        Ticks ticks;
        Sight sight;
        Digest state;
    };

    Chronicle(const Schema& schema, bool placed) : schema_(&schema), placed_(placed) {}

    /// Returns whether anything has changed.
    bool record(ft::Tick tick, const Sight& sight, const Digest& state);

    /// The ticks from `earliest` on that a copy could honestly stand for, newest first: each field
    /// that arrives with the others has that tick's value, unless it has been hidden since.
    [[nodiscard]] std::vector<Ticks> ticks_shown(const Digest& copy, ft::Tick earliest,
                                                 bool just_released = false) const;

    /// Those of `fields` that have a value which the client was never entitled to.
    [[nodiscard]] Fields leaks(const Digest& copy, Fields fields) const;

    /// For a failure: how the copy compares with the last entries.
    [[nodiscard]] std::string chart(const Digest& copy) const;

    [[nodiscard]] const Entry& newest() const { return entries_.back(); }
    [[nodiscard]] bool placed() const { return placed_; }
    [[nodiscard]] bool was_member() const { return was_member_; }

private:
    const Schema* schema_;
    bool placed_;
    bool was_member_ = false;
    std::vector<Entry> entries_;
};

}  // namespace soak
