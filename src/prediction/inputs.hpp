#pragma once

#include <array>
#include <functional>
#include <optional>
#include <vector>

#include "core/ring.hpp"
#include "world/state.hpp"

namespace ft::detail {

/// How far a client's ticks may be from the server's newest.
inline constexpr Duration max_prediction = std::chrono::seconds(2);

/// How long a missing input is taken to be the same as the last one.
inline constexpr Duration input_hold = std::chrono::milliseconds(250);

/// How far behind a tick the view was in which its input was made, in 32nds of a tick.
struct ViewLag {
    static constexpr double per_tick = 32;
    static constexpr std::uint32_t limit = 1 << 20;
    static constexpr unsigned order = 9;  ///< Of its code on the wire.

    std::uint32_t steps = 0;

    static ViewLag between(double view, Tick tick);
    [[nodiscard]] double ticks() const { return steps / per_tick; }
    friend bool operator==(ViewLag, ViewLag) = default;
};

/// An input as both sides use it: quantised.
struct TickInput {
    std::array<Lane, max_input_lanes> lanes{};
    ViewLag view;
    std::optional<Tick> press;  ///< The stamp of the press that `InputTrack::take` gave it.
};

bool has_press(const MessageLayout& layout, const TickInput& input);

/// One actor's recent and coming inputs. Both sides fill the gaps by the same rules: held values
/// repeat for a while, and each press runs once, on its tick or as soon after as it can.
class InputTrack {
public:
    InputTrack(const Catalog& catalog, const MessageLayout& layout);

    void set(Tick tick, const TickInput& input);

    /// Null if there is none for exactly this tick.
    [[nodiscard]] const TickInput* at(Tick tick) const;

    /// That of the tick, or the held part of an earlier one. Nothing is the neutral input.
    [[nodiscard]] std::optional<TickInput> in_effect(Tick tick) const;

    /// What to run the tick with. Call it once for each tick, in order.
    std::optional<TickInput> take(Tick tick);

    /// The input of a tick that has passed holds a press that has not run.
    void owe_press(Tick tick) { owed_.push() = tick; }
    void forget_presses() { owed_.clear(); }
    [[nodiscard]] Tick last_press() const { return last_press_; }

private:
    struct Entry {
        Tick tick = never;
        TickInput input;
    };

    const MessageLayout* layout_;
    std::int64_t hold_;
    std::vector<Entry> entries_;
    Ring<Tick> owed_;
    Tick last_press_ = never;
};

/// Makes it the actor's current input. Nothing stands for the input type's default value.
void apply_input(ActorRecord& actor, const std::optional<TickInput>& input);

/// After the first, each of a run of inputs costs only what differs from `previous`.
void write_input(const MessageLayout& layout, const TickInput& input, const TickInput* previous,
                 BitWriter& out);
void read_input(const MessageLayout& layout, TickInput& input, bool has_previous, BitReader& in);

/// The functions that read the player's controls, one for each type of input.
class Samplers {
public:
    using Sampler = std::function<void(Actor, void*)>;

    void set(WorldState& world, TypeKey type, Sampler sampler);

    /// Once a frame, with every controlled actor. It reads the inputs that have presses, and keeps
    /// those until a tick takes them.
    void poll(const std::vector<Actor>& controlled);

    /// Once a tick. Nothing if there is no function for the actor's input.
    std::optional<TickInput> sample(ActorRecord& actor, Tick tick);

private:
    struct Polled {
        Actor actor;
        TickInput input;
    };

    void poll(ActorRecord& actor);

    [[nodiscard]] std::optional<TickInput> read(ActorRecord& actor) const;

    std::vector<Sampler> by_input_;
    std::vector<Polled> polled_;
};

}  // namespace ft::detail
