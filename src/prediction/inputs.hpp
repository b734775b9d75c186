#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "world/state.hpp"

namespace ft::detail {

/// An input as both sides use it: quantised.
using InputLanes = std::array<Lane, max_input_lanes>;

/// How far a client's ticks may be from the server's newest, and so the longest resimulation.
inline constexpr Duration max_prediction = std::chrono::seconds(2);

/// How long a missing input is taken to be the same as the last one.
inline constexpr Duration input_hold = std::chrono::milliseconds(250);

/// One actor's recent and coming inputs. Both sides fill the gaps by the same rule.
class InputTrack {
public:
    explicit InputTrack(const Catalog& catalog);

    void set(Tick tick, const InputLanes& lanes);

    /// Null if there is none for exactly this tick.
    [[nodiscard]] const InputLanes* at(Tick tick) const;

    /// That of the tick, or the one that is being held. Null for the neutral input.
    [[nodiscard]] const InputLanes* in_effect(Tick tick) const;

private:
    struct Entry {
        Tick tick = never;
        InputLanes lanes{};
    };

    std::int64_t hold_;
    std::vector<Entry> entries_;
};

/// Makes it the actor's current input. Null stands for the input type's default value.
void apply_input(ActorRecord& actor, const InputLanes* lanes);

/// After the first, each of a run of inputs costs only what differs from `previous`.
void write_input(const MessageLayout& input, const InputLanes& lanes, const InputLanes* previous,
                 BitWriter& out);
void read_input(const MessageLayout& input, InputLanes& lanes, bool has_previous, BitReader& in);

/// The functions that read the player's controls, one for each type of input.
class Samplers {
public:
    using Sampler = std::function<void(Actor, void*)>;

    void set(WorldState& world, TypeKey type, Sampler sampler);

    /// Nothing if there is no function for the actor's input.
    std::optional<InputLanes> sample(ActorRecord& actor) const;

private:
    std::vector<Sampler> by_input_;
};

}  // namespace ft::detail
