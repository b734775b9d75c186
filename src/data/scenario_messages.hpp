#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "data/scenario_script.hpp"
#include "foretick/data/scenario.hpp"
#include "foretick/session/test_bed.hpp"

namespace ft::detail::data {

/// Tells what passes between one player's client and the server, from the histories of both.
class MessageLog {
public:
    /// `part` is the player's place in the cast.
    MessageLog(const Script& script, std::size_t part, TestBed& bed, Client& client, Tick zero,
               std::function<void(const ScenarioMessage&)> write);

    void hear(const Correction& correction) const;
    /// After an update.
    void follow_verdicts();

private:
    void tell(ScenarioMessage::Kind kind, Tick sent, Tick arrived, std::string text) const;

    const Script& script_;
    std::size_t part_;
    TestBed& bed_;
    Client& client_;
    Tick zero_;
    std::function<void(const ScenarioMessage&)> write_;
    std::uint64_t verdicts_ = 0;
    Tick told_until_;  // Of the server's states that have brought verdicts.
};

}  // namespace ft::detail::data
