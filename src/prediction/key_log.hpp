#pragma once

#include <string>

#include "core/newest.hpp"
#include "foretick/prediction/key_life.hpp"
#include "prediction/commands.hpp"

namespace ft::detail {

/// The newest commands of one client, on either side. What is said of an older one is ignored.
class KeyLog {
public:
    explicit KeyLog(std::size_t limit) : lives_(limit) {}

    void add(const Command& command, PlayerId player, Tick stamp);
    void label(PredictionKey key, std::string text);
    /// Null if the command is too old.
    KeyLife* decide(PredictionKey key, Verdict verdict, Tick tick);

    /// The client has the server's state of `known`.
    void catch_up(Tick known, Tick now);

    [[nodiscard]] const Newest<KeyLife>& lives() const { return lives_; }

private:
    KeyLife* find(PredictionKey key);

    Newest<KeyLife> lives_;
    Tick known_ = never;
};

}  // namespace ft::detail
