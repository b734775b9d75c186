#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "world/tick.hpp"

// What a tick did under a client's prediction keys: events, spawns and `Step::note`s. Both sides
// keep such a list while that client checks that its prediction is complete.

namespace ft::detail {

inline constexpr std::size_t max_listed_windows = 32;  ///< In a tick, like the next.
inline constexpr std::size_t max_listed_effects = 128;
inline constexpr std::size_t max_effect_text = 64;

struct SideEffect {
    PredictionKey key;
    std::string kind;
    std::string name;
};

/// A prediction window with a client's key that is within no other such.
struct ListedWindow {
    PredictionKey key;
    std::uint32_t start = 0;  ///< A hash of the state and the input that it began with.
    std::vector<SideEffect> effects;
};

struct SideEffectList {
    Tick tick;
    std::vector<ListedWindow> windows;
    bool cut = false;  ///< Whether later windows were left out for the limits.

    void write(BitWriter& out) const;
    static SideEffectList read(BitReader& in);
};

/// A hash of those of a member's fields that its group carries, without the items that are kept
/// from `viewer`, if one is given. The sum over a group is the same on both sides.
std::uint32_t hash_member(ActorRecord& member, FieldMask fields, PlayerRecord* viewer);

/// Makes the lists of the players that are being watched, and costs nothing while there are none.
class SideEffectRecorder {
public:
    explicit SideEffectRecorder(WorldState& world) : world_(world) {}

    /// Has ticks tell of the windows that they open.
    void connect(TickHooks& hooks);

    void watch(PlayerId player, std::function<std::uint32_t()> hash_group);
    void forget(PlayerId player);

    /// For every prediction window, once it is current and when it closes.
    void open_window();
    void close_window();
    /// The last window was that of a command that is rejected.
    void discard_window();

    /// Of the tick that has just run.
    SideEffectList take(PlayerId player);

private:
    struct Watched {
        std::function<std::uint32_t()> hash_group;
        SideEffectList list;
        std::size_t effects = 0;
    };

    /// Whose key is current, if it is a client's and that is watched.
    Watched* key_holder();
    void add(std::string_view kind, std::string_view name);

    WorldState& world_;
    std::map<PlayerId, Watched> watched_;
    Watched* current_ = nullptr;  // Whose last window is being filled.
    int depth_ = 0;               // The windows that are open, from that one inwards.
};

}  // namespace ft::detail
