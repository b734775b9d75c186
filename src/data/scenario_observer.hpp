#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/scenario_timeline.hpp"
#include "foretick/abilities/describe.hpp"
#include "foretick/session/client.hpp"

namespace ft::detail::data {

/// Watches one machine, for the record and the chronicle.
class Observer {
public:
    /// `cast` has the actors' ids, and must outlive it.
    Observer(ViewId view, const std::vector<ActorId>& cast, Record& record, Chronicle& chronicle,
             Ticks tick)
        : view_(view), cast_(cast), record_(record), chronicle_(chronicle), seen_(tick) {}

    [[nodiscard]] ViewId view() const { return view_; }
    /// The last tick whose end it has seen.
    [[nodiscard]] Ticks seen() const { return seen_; }
    /// Between two ticks. `source` is a world or a view.
    void look(const auto& source, Ticks tick) {
        actors_.clear();
        for (const ActorId id : cast_) actors_.push_back(source.find(id));
        sample(tick);
    }

    void did(const Action& action);
    void asked(const Action& action, const Prediction& request);
    /// After an update, when a request that is still undecided must have been sent.
    void follow_requests();

    void hear(const AbilityChange& change);
    void hear(const Cue& cue);
    void hear(const MontageChange& change);
    void hear(const Correction& correction);

private:
    struct Request {
        const Action* action;
        Prediction outcome;
        Ticks tick;
    };

    /// What comes after the end of a tick belongs to the next.
    [[nodiscard]] Ticks now() const { return seen_ + 1; }
    [[nodiscard]] std::optional<std::size_t> part_of(Actor actor) const;
    void sample(Ticks tick);
    void follow(const Request& request);
    void started(std::size_t actor, const std::string& ability, const Prediction& outcome);
    void count_rejection(std::size_t actor, const std::string& ability, Ticks asked_on);
    void tell(std::size_t actor, std::string_view kind, std::string text);

    ViewId view_;
    const std::vector<ActorId>& cast_;
    Record& record_;
    Chronicle& chronicle_;
    Ticks seen_;
    std::vector<Actor> actors_;
    std::vector<Request> requests_;              // Of this update, like the next.
    std::vector<std::string> predicted_;         // Abilities.
    std::map<const Action*, Verdict> refusals_;  // The last, so that a held trigger is told once.
};

}  // namespace ft::detail::data
