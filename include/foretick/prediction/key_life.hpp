#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "foretick/core/ids.hpp"
#include "foretick/core/time.hpp"
#include "foretick/world/role.hpp"

namespace ft {

class Step;

/// What became of one of a client's commands.
struct KeyLife {
    PredictionKey key;
    PlayerId player = PlayerId::none;
    ActorId actor;
    std::string command;  ///< Its name and arguments, or what `label_command` called it.
    Tick stamp;           ///< The tick that it was predicted on, and sent for.
    bool sent = true;     ///< False if it failed on the client itself.

    std::optional<Verdict> verdict;
    /// With the verdict. On the server, the tick on which it ran or was refused. On a client, that
    /// of the server's state that brought the verdict.
    Tick decided;
    /// This machine's tick when the client had that state, or the server heard that it had.
    std::optional<Tick> caught_up;
};

/// From a command's handler: calls the command `verb subject` in the history, if one is kept. It is
/// for a system whose one command type stands for many actions.
void label_command(Step& step, std::string_view verb, std::string_view subject = {});

}  // namespace ft
