#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "foretick/data/scenario.hpp"

namespace command {

/// A scenario's timeline as a figure: a lane for each machine, with time going down and messages as
/// arrows. It keeps the start of a run that is past its limits.
class Lanes {
public:
    static constexpr std::size_t max_clients = 4;
    static constexpr std::size_t max_entries = 3000;  ///< And as many messages.

    void add(const ft::TimelineEntry& entry);
    void add(const ft::ScenarioMessage& message);

    [[nodiscard]] std::string figure() const;
    /// A sentence for each limit that has cut something off.
    [[nodiscard]] std::vector<std::string> omissions() const;

private:
    bool has_lane(const std::string& view);

    std::vector<std::string> views_{"server"};
    std::vector<ft::TimelineEntry> entries_;
    std::vector<ft::ScenarioMessage> messages_;
    ft::Duration end_ = ft::Duration::max();  // What comes later is not drawn.
    bool has_more_clients_ = false;
};

}  // namespace command
