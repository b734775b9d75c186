#pragma once

#include <map>
#include <optional>
#include <vector>

#include "guarantees/random_game.hpp"

namespace ft::test {

/// What one viewer was entitled to of one actor on one tick.
struct Sight {
    bool visible = false;
    bool wanted = false;  ///< Relevant as well.
    bool member = false;
    Fields allowed{};
};

/// Every actor's state on every tick, with what the model says that each viewer may see.
class Chronicle {
public:
    struct Moment {
        Tick tick;
        Thing thing;
        std::map<PlayerId, Sight> sights;
    };

    explicit Chronicle(const RandomGame& game) : game_(game) {}

    void record(ActorId actor, Moment moment) { lives_[actor].push_back(std::move(moment)); }
    [[nodiscard]] const std::vector<Moment>& life(ActorId actor) const { return lives_.at(actor); }

    /// The ticks from `earliest` on that the viewer's copy could honestly stand for in the
    /// `checked` fields: each of them has that tick's value, unless it has been hidden since.
    [[nodiscard]] std::vector<Tick> ticks_shown(ActorId actor, PlayerId viewer, const Thing& copy,
                                                const Fields& checked, Tick earliest) const;

    /// The first field whose value the viewer was never entitled to.
    [[nodiscard]] std::optional<Field> leak(ActorId actor, PlayerId viewer,
                                            const Thing& copy) const;

    /// For a failure: a line for each field, with a letter for each of the last ticks.
    [[nodiscard]] std::string chart(ActorId actor, PlayerId viewer, const Thing& copy) const;

    static bool same(Field field, const Thing& a, const Thing& b);

private:
    const RandomGame& game_;
    std::map<ActorId, std::vector<Moment>> lives_;
};

}  // namespace ft::test
