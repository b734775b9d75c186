#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "data/scenario_script.hpp"
#include "foretick/data/scenario.hpp"

namespace ft::detail::data {

/// A machine: the server, or one more than a player's place in the cast.
using ViewId = std::size_t;
inline constexpr ViewId server_view = 0;

/// The course of each value that an expectation asks for. All are judged at the end, since the
/// server's count of rejections is known only once their verdicts have reached the client.
class Record {
public:
    explicit Record(const Script& script);

    /// Reads what a machine shows on its way to `tick`, or with `has_run`, at the end of it.
    /// `actors` are in the order of the cast.
    void sample(ViewId view, std::span<const Actor> actors, Ticks tick, bool has_run);
    void count(ViewId view, std::size_t actor, Tally tally, std::string_view subject, Ticks tick,
               double amount = 1);

    [[nodiscard]] std::vector<FailedExpectation> judge() const;

private:
    struct Probe {
        const Question* question = nullptr;
        Name subject{};
        std::size_t actor = 0;
        Ticks from = 0;
        Ticks until = 0;
        std::optional<double> shown{};
        /// Each new value or, for a tally, each step. NaN stands for an actor that is not there.
        std::map<Ticks, double> course{};
    };
    using Key = std::tuple<std::size_t, const Question*, std::string>;
    struct Machine {
        std::map<Key, Probe> probes;
        Ticks reached = -1;
    };

    static Key key_of(const Expectation& expected);
    [[nodiscard]] FailedExpectation failure(const Expectation& expected, Ticks tick,
                                            std::optional<double> found) const;

    const Script& script_;
    std::vector<Machine> machines_;
};

}  // namespace ft::detail::data
