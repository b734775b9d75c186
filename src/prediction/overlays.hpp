#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "prediction/predicted_commands.hpp"
#include "replication/presenter.hpp"

namespace ft::detail {

inline constexpr std::size_t max_overlays = 256;
/// From the moment at which an overlay's tick is drawn.
inline constexpr Duration overlay_timeout = std::chrono::seconds(1);

/// What a client has predicted of actors outside its group, until their own state shows it.
class Overlays {
public:
    using Change = std::function<void(void* component)>;

    Overlays(WorldState& world, Presenter& presenter, const PredictedCommands& commands);
    Overlays(const Overlays&) = delete;
    Overlays& operator=(const Overlays&) = delete;

    /// Takes an overlay from the running tick.
    void add(ActorRecord& target, PredictionKey key, std::uint32_t component, Change change);

    /// Drops those that will get no receipt. The server has run all presses up to `decided`.
    void judge(Tick decided);
    void abandon() { overlays_.clear(); }

    /// Changes the targets' drawn copies. It must come once after each blend.
    void draw();

private:
    struct Overlay {
        Actor target;
        PredictionKey key;
        std::uint32_t component = 0;
        Change change;
        Tick tick;                                 // Of its latest simulation.
        std::uint64_t replica = 0;                 // The target's, once it has one.
        std::shared_ptr<PredictionState> command;  // That it follows from, while that is undecided.
        std::optional<Tick> press;                 // Likewise.
        Tick answered_at = never;                  // By when the server had run those.
        Tick shown_at = never;                     // Of the target's state.

        [[nodiscard]] bool is_void() const;
        void apply(const ClassLayout& layout, Value& block) const;
    };

    void note_shown(ActorRecord& actor, Tick tick, std::span<const Receipt> receipts);
    void stop_blending(const Overlay& overlay, ActorRecord& target);

    WorldState& world_;
    const PredictedCommands& commands_;
    std::vector<Overlay> overlays_;  // From the oldest.
    Value scratch_;
};

}  // namespace ft::detail
