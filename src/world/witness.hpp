#pragma once

#include <vector>

#include "world/state.hpp"

namespace ft {
struct Correction;
}

namespace ft::detail {

/// Follows a server's or a client's world tick by tick, to record it.
class Witness {
public:
    virtual ~Witness() = default;

    /// The server is sending this.
    virtual void note_sent(const OutgoingCall& call) = 0;
    /// A client is about to run this call or event.
    virtual void note_run(ActorRecord& actor, const MessageLayout& message, const void* value) = 0;
    virtual void note_correction(const Correction& correction) = 0;
    /// Must come before every `retire`, and after the calls of the actors that have ended.
    virtual void note_edits() = 0;
    /// The world, with a client's drawn copies, is now that of `tick`, which is later than the
    /// last.
    virtual void end_tick(Tick tick) = 0;
    /// The match is over, and the witness must leave the stand.
    virtual void dismiss() = 0;
};

/// The place for one world's witness. It is one of the world's contexts.
struct WitnessStand {
    explicit WitnessStand(WorldState& world) { world.facade.set_context(*this); }
    WitnessStand(const WitnessStand&) = delete;
    WitnessStand& operator=(const WitnessStand&) = delete;
    ~WitnessStand() { close(); }

    void close() {
        closed = true;
        if (witness != nullptr) witness->dismiss();
    }

    Witness* witness = nullptr;
    bool closed = false;
    std::vector<Buffer> join_data;  ///< On a client, what each of the game's contexts has read.
};

/// Null unless this is a client's world, and is being recorded.
inline Witness* clients_witness(const WorldState& world) {
    const auto* stand = world.side == Side::client ? world.facade.context<WitnessStand>() : nullptr;
    return stand != nullptr ? stand->witness : nullptr;
}

/// The viewer of a server's recording. No player is ever given this id.
inline constexpr PlayerId recording_viewer{~std::uint32_t{0}};

}  // namespace ft::detail
