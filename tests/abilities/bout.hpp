#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "abilities/duel.hpp"

namespace ft::test {

using Lines = std::vector<std::string>;

inline constexpr Duration one_tick = 20ms;

/// The values, with spaces between them.
std::string words(const auto&... values) {
    return fmt::to_string(fmt::join(Lines{fmt::format("{}", values)...}, " "));
}

/// The lines so far, which it forgets.
inline std::string drain(Lines& lines) {
    return fmt::to_string(fmt::join(std::exchange(lines, {}), "; "));
}

/// Says something about a system, for comparing.
using Reading = std::function<std::string(AbilitySystem)>;

inline Reading values_of(Lines attributes) {
    return [attributes = std::move(attributes)](AbilitySystem system) {
        Lines values;
        for (const std::string& name : attributes)
            values.push_back(fmt::format("{:g}", system.attribute(name)));
        return fmt::to_string(fmt::join(values, " "));
    };
}

inline std::string tags_of(AbilitySystem system) {
    return fmt::to_string(fmt::join(system.tags(), " "));
}

inline std::string effects_of(AbilitySystem system) {
    Lines names;
    for (const ActiveEffect& effect : system.effects()) names.emplace_back(effect.name);
    return fmt::to_string(fmt::join(names, " "));
}

/// A struct of a game's own.
struct Zone {
    int number = 0;
};

inline void describe(Struct<Zone>& zone) { zone.field("number", &Zone::number); }

inline int zone_in(const UserData& data) { return data.as<Zone>().value_or(Zone{-1}).number; }

/// A duel with late joiners, in which a problem that the test has not asked for is a failure.
class Bout : public Duel {
public:
    using Duel::Duel;
    Bout(const Bout&) = delete;
    Bout& operator=(const Bout&) = delete;
    ~Bout() { EXPECT_EQ(complaints(), ""); }

    /// The problems since the last call.
    std::string complaints() {
        Lines all = problems();
        all.erase(all.begin(), all.begin() + std::exchange(complained_, std::ssize(all)));
        return drain(all);
    }

    /// Since the last call.
    std::string heard_by(const Client& client) { return drain(heard[&client.world()]); }
    std::string heard_by_server() { return drain(heard[&bed.world()]); }

    Client& join_late() {
        Client& late = bed.join();
        settle();
        return late;
    }

    /// What the server, the owner, the observer and a client that joins now all come to show. If
    /// they differ it is all four, with bars between them.
    std::string shown(const Reading& read, const Actor& actor) {
        const Client& late = join_late();
        const Lines all{read(abilities(actor)), read(seen(owner, actor)),
                        read(seen(observer, actor)), read(seen(late, actor))};
        return std::ranges::count(all, all[0]) == 4 ? all[0] : fmt::to_string(fmt::join(all, "|"));
    }
    std::string shown(const Reading& read) { return shown(read, hero); }

    /// Runs the server, and gives the hero's reading now and each change, as "ticks:reading".
    std::string trace(const Reading& read, int ticks) {
        std::string last = read(truth());
        std::string changes = "0:" + last;
        for (int tick = 1; tick <= ticks; ++tick) {
            bed.run_ticks(1);
            const std::string now = read(truth());
            if (std::exchange(last, now) != now) changes += fmt::format(", {}:{}", tick, now);
        }
        return changes;
    }

private:
    std::ptrdiff_t complained_ = 0;
};

}  // namespace ft::test
