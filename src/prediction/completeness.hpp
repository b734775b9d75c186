#pragma once

#include <deque>
#include <set>
#include <tuple>

#include "prediction/side_effects.hpp"

namespace ft::detail {

/// Reports the side effects that only one side had, on a client that checks its prediction.
///
/// A lost input, a late command or a push from outside makes the two sides differ with no fault in
/// the game. So a window is compared only with one that began from the same state and input.
class CompletenessCheck {
public:
    explicit CompletenessCheck(WorldState& world) : world_(world) {}

    /// Takes the place of the lists of that tick and later ones.
    void add_predicted(SideEffectList list);

    /// The ticks up to `tick` will not be run again. `as_predicted` says that the server's state of
    /// that tick, and the commands that it had run, were as the client had them.
    void settle(Tick tick, bool as_predicted);

    /// Takes one of the server's lists. False if it is malformed.
    bool read(BitReader& in);

private:
    struct Settled {
        SideEffectList list;
        bool in_step = false;  // Whether the sides agreed both just before this tick and after it.
    };

    void compare_ready();
    void compare(const SideEffectList& had, const SideEffectList& other, bool in_step, Side side);
    void report(const SideEffect& effect, Tick tick, Side side);

    WorldState& world_;
    std::deque<SideEffectList> predicted_;
    std::deque<Settled> settled_;
    std::deque<SideEffectList> servers_;
    Tick settled_until_ = never;
    std::set<std::tuple<Side, std::string, std::string>> reported_;
};

}  // namespace ft::detail
