#pragma once

#include <cstdint>
#include <vector>

#include "prediction/commands.hpp"

// The payload of a client's packet.
//
//   tick      the low 16 bits of its newest tick
//   commands  each a 1 and a command, then a 0: all that the server is not known to have
//   inputs    each a 1, an actor, its input's type, an age, a count and that many inputs, then a 0:
//             all that can still be on time, and older ones with a press that may not have arrived

namespace ft::detail {

struct SentCommand {
    Command command;
    std::uint32_t ordinal = 0;        ///< Among the commands that were sent. Its low 8 bits travel.
    std::uint32_t base_distance = 0;  ///< In ordinals. Zero if it has no undecided base.
    const MessageLayout* input = nullptr;
    PredictionKey
        spawn;  ///< Names the actor, if it is a spawn whose id the client did not know yet.
};

void write_uplink_tick(Tick newest, BitWriter& out);
Tick read_uplink_tick(Tick server_tick, BitReader& in);

void write_command(const SentCommand& sent, Tick newest, BitWriter& out);

/// `next_ordinal` is that of the first command that the server lacks.
SentCommand read_command(const Catalog& catalog, std::uint32_t next_ordinal, Tick newest,
                         BitReader& in);

struct InputRun {
    ActorId actor;
    const MessageLayout* input = nullptr;
    std::uint32_t count = 0;
    std::uint32_t age = 0;  ///< Of its last input, from the packet's newest tick.
};

inline constexpr std::uint32_t max_inputs_in_run = 64;

void write_input_run(const InputRun& run, const InputTrack& track, Tick newest, BitWriter& out);

/// Its inputs follow, oldest first, for `read_inputs`.
InputRun read_input_run(const Catalog& catalog, BitReader& in);
void read_inputs(const InputRun& run, BitReader& in,
                 const std::function<void(const TickInput&)>& visit);

}  // namespace ft::detail
