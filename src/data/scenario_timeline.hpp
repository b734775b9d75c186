#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/scenario_record.hpp"

namespace ft::detail::data {

/// Puts what the machines did in the order of the shared timeline, which clients reach first.
class Chronicle {
public:
    Chronicle(const Script& script, std::function<void(const TimelineEntry&)> write)
        : script_(script), write_(std::move(write)) {}

    [[nodiscard]] bool is_wanted() const { return static_cast<bool>(write_); }

    void add(ViewId view, std::size_t actor, Ticks tick, std::string_view kind, std::string text);
    /// Adds how attributes, effects and tags differ from what this machine showed before.
    void compare(ViewId view, std::span<const Actor> actors, Ticks tick);
    /// Every machine has got this far.
    void write_until(Ticks tick);

private:
    using Counts = std::map<std::string_view, std::int32_t>;
    struct Picture {
        std::vector<std::string_view> attribute_names;
        std::vector<double> attributes;
        Counts effects;
        Counts tags;
    };

    const Script& script_;
    std::function<void(const TimelineEntry&)> write_;
    std::multimap<std::pair<Ticks, bool>, TimelineEntry> waiting_;  // Within a tick, causes first.
    std::map<std::pair<ViewId, std::size_t>, Picture> pictures_;
};

}  // namespace ft::detail::data
