#pragma once

#include <cstddef>
#include <set>
#include <tuple>

#include "data/scenario_script.hpp"

namespace ft::detail::data {

/// The actions that are yet to be done in one place.
class Agenda {
public:
    /// Within a tick they go by `rank`, and then in the order of the script.
    void add(const Action& action, std::size_t rank = 0) { due_.emplace(action.at, rank, &action); }

    /// Does those that are due by `tick`.
    void run(Ticks tick, const auto& perform) {
        while (!due_.empty() && std::get<0>(*due_.begin()) <= tick) {
            const auto [at, rank, action] = due_.extract(due_.begin()).value();
            const Ticks next = at + action->every;
            if (next != at && (!action->until || next < *action->until))
                due_.emplace(next, rank, action);
            perform(*action);
        }
    }

private:
    std::set<std::tuple<Ticks, std::size_t, const Action*>> due_;
};

}  // namespace ft::detail::data
