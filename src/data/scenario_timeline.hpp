#pragma once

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
    Chronicle(const Script& script, const ScenarioOptions& options)
        : script_(script), options_(options) {}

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

    [[nodiscard]] std::string_view name_of(ViewId view) const;
    void compare_attributes(ViewId view, std::size_t actor, const AbilitySystem& system,
                            Ticks tick);

    const Script& script_;
    const ScenarioOptions& options_;
    std::multimap<std::pair<Ticks, bool>, TimelineEntry> waiting_;  // Within a tick, causes first.
    std::map<std::pair<ViewId, std::size_t>, Picture> pictures_;
};

}  // namespace ft::detail::data
