#include "data/scenario_record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ft::detail::data {
namespace {

using abilities::in_quotes;
using Course = std::map<Ticks, double>;

constexpr double answer_tolerance = 0.001;
constexpr double not_there = std::numeric_limits<double>::quiet_NaN();

ViewId view_of(const Expectation& expected) {
    return expected.view ? expected.view.id + 1 : server_view;
}

Course running_sum(const Course& steps) {
    Course sums{{0, 0}};
    double sum = 0;
    for (const auto& [tick, step] : steps) sums[tick] = sum += step;
    return sums;
}

/// The first tick on which it does not hold, with the value then.
std::optional<std::pair<Ticks, double>> first_miss(const Expectation& expected,
                                                   const Course& values) {
    auto value = values.upper_bound(expected.at);
    if (value != values.begin()) --value;
    for (; value != values.end() && value->first <= expected.until; ++value) {
        const bool holds = value->second >= expected.low - answer_tolerance &&
                           value->second <= expected.high + answer_tolerance;
        if (!holds) return std::pair(std::max(value->first, expected.at), value->second);
    }
    return std::nullopt;
}

std::string answer_text(double value, Question::Answer answer) {
    if (answer == Question::Answer::flag) return value != 0 ? "true" : "false";
    if (answer == Question::Answer::number) return fmt::format("{:.10g}", value);
    return value == forever ? "infinite" : fmt::format("{:.7g}s", value);
}

}  // namespace

Record::Record(const Script& script) : script_(script), machines_(script.cast.size() + 1) {
    for (const Expectation& expected : script.expectations) {
        const Probe first{expected.question, expected.subject, expected.actor.id, expected.at};
        Probe& probe =
            machines_[view_of(expected)].probes.try_emplace(key_of(expected), first).first->second;
        probe.from = std::min(probe.from, expected.at);
        probe.until = std::max(probe.until, expected.until);
    }
}

Record::Key Record::key_of(const Expectation& expected) {
    // Corrections belong to a client, whichever actor is named.
    const bool is_of_view = expected.question->tally == Tally::corrections && expected.view;
    return {is_of_view ? expected.view.id : expected.actor.id, expected.question,
            expected.subject.text};
}

void Record::sample(ViewId view, std::span<const Actor> actors, Ticks tick, bool has_run) {
    if (has_run) machines_[view].reached = tick;
    for (auto& [key, probe] : machines_[view].probes) {
        const Question& question = *probe.question;
        const bool is_due = question.tally == Tally::changes
                                ? static_cast<bool>(actors[probe.actor])
                                : question.tally == Tally::none && has_run && tick >= probe.from;
        if (!is_due || tick > probe.until) continue;
        const Actor actor = actors[probe.actor];
        const double value = actor ? question.read(actor, probe.subject) : not_there;
        const std::optional<double> before = std::exchange(probe.shown, value);
        if (before == value) continue;
        if (question.tally == Tally::none) probe.course[tick] = value;
        if (question.tally == Tally::changes && before && tick >= 0) ++probe.course[tick];
    }
}

void Record::count(ViewId view, std::size_t actor, Tally tally, std::string_view subject,
                   Ticks tick, double amount) {
    const Question* question = &*std::ranges::find(questions(), tally, &Question::tally);
    const auto probe = machines_[view].probes.find({actor, question, std::string(subject)});
    if (tick >= 0 && probe != machines_[view].probes.end()) probe->second.course[tick] += amount;
}

std::vector<FailedExpectation> Record::judge() const {
    std::vector<FailedExpectation> failures;
    std::map<const Probe*, Course> sums;
    for (const Expectation& expected : script_.expectations) {
        const Machine& machine = machines_[view_of(expected)];
        const Probe& probe = machine.probes.at(key_of(expected));
        const bool is_tally = probe.question->tally != Tally::none;
        if (is_tally && !sums.contains(&probe)) sums[&probe] = running_sum(probe.course);
        const auto miss = first_miss(expected, is_tally ? sums[&probe] : probe.course);
        if (miss && miss->first <= machine.reached) {
            failures.push_back(
                failure(expected, miss->first,
                        std::isnan(miss->second) ? std::nullopt : std::optional(miss->second)));
        } else if (expected.until > machine.reached) {
            failures.push_back(failure(expected, std::max(expected.at, machine.reached + 1), {}));
        }
    }
    return failures;
}

FailedExpectation Record::failure(const Expectation& expected, Ticks tick,
                                  std::optional<double> found) const {
    const auto text = [&](double value) { return answer_text(value, expected.question->answer); };
    const bool is_connected = tick <= machines_[view_of(expected)].reached;
    const char* absence =
        is_connected ? "no such actor" : "that the client had lost its connection";
    return {{expected.subject.where,
             fmt::format(
                 "at {:.7g}s on {}, {} {} of {}: expected {}, but found {}",
                 to_seconds(script_.time_of(tick)),
                 expected.view ? "the client of " + expected.view.text : "the server",
                 expected.question->key, in_quotes(expected.subject.text), expected.actor.text,
                 expected.low == expected.high ? text(expected.low)
                                               : text(expected.low) + " to " + text(expected.high),
                 found ? text(*found) : absence)},
            script_.time_of(tick),
            found};
}

}  // namespace ft::detail::data
