#include "data/scenario_observer.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace ft::detail::data {
namespace {

std::string words_of(const Action& action) {
    std::string words(action.verb->key);
    if (action.subject) words += " " + action.subject.text;
    for (const Name& target : action.targets)
        words += (&target == action.targets.data() ? " at " : ", ") + target.text;
    return words;
}

}  // namespace

void Observer::sample(Ticks tick) {
    if (tick <= seen_) return record_.sample(view_, actors_, now(), false);
    chronicle_.compare(view_, actors_, now());
    // A clock that has jumped shows several ticks at once.
    for (; seen_ < tick; ++seen_) record_.sample(view_, actors_, now(), true);
}

std::optional<std::size_t> Observer::part_of(Actor actor) const {
    const auto found = std::ranges::find(cast_, actor.id());
    return found != cast_.end() ? std::optional<std::size_t>(found - cast_.begin()) : std::nullopt;
}

void Observer::tell(std::size_t actor, std::string_view kind, std::string text) {
    chronicle_.add(view_, actor, now(), kind, std::move(text));
}

void Observer::did(const Action& action) { tell(action.actor.id, "do", words_of(action)); }

void Observer::asked(const Action& action, const Prediction& request) {
    requests_.push_back({&action, request, now()});
}

void Observer::follow_requests() {
    for (const Request& request : requests_) follow(request);
    requests_.clear();
    predicted_.clear();
}

void Observer::follow(const Request& request) {
    const Action& action = *request.action;
    const std::size_t actor = action.actor.id;
    const Verdict verdict = request.outcome.verdict().value_or(Verdict::accepted);
    const bool is_news = std::exchange(refusals_[&action], verdict) != verdict;
    if (verdict != Verdict::accepted) {
        if (is_news || action.every == 0)
            chronicle_.add(view_, actor, request.tick, "refused",
                           fmt::format("cannot {}: {}", words_of(action), to_string(verdict)));
        return;
    }
    chronicle_.add(view_, actor, request.tick, "do", words_of(action));
    const bool activates = action.verb->key == "activate";
    if (activates && std::ranges::count(predicted_, action.subject.text) != 0) return;
    request.outcome.on_rejected([this, &action, activates, tick = request.tick](Verdict why) {
        if (activates) count_rejection(action.actor.id, action.subject.text, tick);
        tell(action.actor.id, "rejected",
             fmt::format("{} rejected: {}", words_of(action), to_string(why)));
    });
}

void Observer::count_rejection(std::size_t actor, const std::string& ability, Ticks asked_on) {
    record_.count(view_, actor, Tally::rejections, ability, now());
    record_.count(server_view, actor, Tally::rejections, ability, asked_on);
}

void Observer::hear(const AbilityChange& change) {
    const std::optional<std::size_t> actor = part_of(change.actor);
    const std::string ability(change.ability);
    if (!actor || change.ending == AbilityEnding::rejected) return;
    if (!change.ending) return started(*actor, ability, change.outcome);
    if (change.ending != AbilityEnding::ended)
        record_.count(view_, *actor, Tally::cancellations, ability, now());
    constexpr std::array endings{" ended", " cancelled", " timed out"};
    tell(*actor, "ended", ability + endings.at(static_cast<std::size_t>(*change.ending)));
}

void Observer::started(std::size_t actor, const std::string& ability, const Prediction& outcome) {
    record_.count(view_, actor, Tally::activations, ability, now());
    if (view_ == server_view || outcome.verdict() == Verdict::accepted)
        return tell(actor, "started", ability + " started");
    predicted_.push_back(ability);
    tell(actor, "predicted", ability + " predicted");
    outcome.on_accepted([=, this] { tell(actor, "confirmed", ability + " confirmed"); });
    outcome.on_rejected([=, this, tick = now()](Verdict why) {
        if (tick < 0) return;
        record_.count(view_, actor, Tally::activations, ability, now(), -1);
        count_rejection(actor, ability, tick);
        tell(actor, "rejected", fmt::format("{} rejected: {}", ability, to_string(why)));
    });
}

void Observer::hear(const Cue& cue) {
    const std::optional<std::size_t> actor = part_of(cue.actor);
    const std::string tag(cue.tag);
    if (!actor || cue.kind == Cue::Kind::on) return;
    constexpr std::array kinds{"", " began", " pulsed", "", " ended"};
    tell(*actor, "cue", "cue " + tag + kinds.at(static_cast<std::size_t>(cue.kind)));
    if (cue.kind != Cue::Kind::burst && cue.kind != Cue::Kind::began) return;
    record_.count(view_, *actor, Tally::cues, tag, now());
    record_.count(view_, *actor, Tally::cue_magnitudes, tag, now(), cue.magnitude);
    cue.outcome.on_rejected([=, this](Verdict) {
        record_.count(view_, *actor, Tally::cancelled_cues, tag, now());
        tell(*actor, "cue", "cue " + tag + " cancelled");
    });
}

void Observer::hear(const MontageChange& change) {
    constexpr std::array kinds{"started", "changed", "stopped"};
    if (const std::optional<std::size_t> actor = part_of(change.actor))
        tell(*actor, "montage",
             fmt::format("montage {} {}", change.montage.name,
                         kinds.at(static_cast<std::size_t>(change.kind))));
}

void Observer::hear(const Correction& correction) {
    record_.count(view_, view_ - 1, Tally::corrections, "corrections", now());
    tell(view_ - 1, "corrected",
         "corrected: " + (correction.field.empty() ? "its commands" : correction.field));
}

}  // namespace ft::detail::data
