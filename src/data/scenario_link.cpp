#include <fmt/core.h>

#include <algorithm>

#include "abilities/compile.hpp"
#include "data/scenario_script.hpp"
#include "foretick/data/scenario.hpp"

namespace ft::detail::data {
namespace {

using abilities::in_quotes;
using abilities::NameTable;

class ScriptLinker {
public:
    ScriptLinker(Script& script, const abilities::Rulebook& book, std::vector<Diagnostic>& found)
        : script_(script), book_(book), linker_(book, found) {
        for (const MontageRule& montage : book.montages.entries) {
            for (const MontageRule::Section& section : montage.sections)
                sections_.add(section.name.text);
        }
    }

    void link() {
        if (!declare_cast()) return;
        for (Part& part : script_.cast) link(part);
        linker_.enter("", {});
        for (Action& action : script_.actions) link(action);
        for (Expectation& expected : script_.expectations) link(expected);
    }

private:
    bool declare_cast() {
        const auto players = std::ranges::count(script_.cast, true, &Part::is_player);
        if (script_.cast.size() > max_scenario_actors ||
            std::cmp_greater(players, max_scenario_players)) {
            linker_.error(script_.cast.back().name.where,
                          fmt::format("a scenario has at most {} actors, and {} players",
                                      max_scenario_actors, max_scenario_players));
            return false;
        }
        for (std::size_t i = 0; i < script_.cast.size(); ++i) {
            const Name& name = script_.cast[i].name;
            linker_.check_spelling(name, "actor");
            linker_.require(!abilities::same_name(name.text, "server"),
                            "an actor cannot be called 'server', which is a view", name.where);
            if (cast_.add(name.text) == i) continue;
            linker_.error(name.where, "the actor " + in_quotes(name.text) + " is defined already");
            return false;
        }
        return true;
    }

    bool link(Name& name, const NameTable& table, std::string_view kind) {
        if (!linker_.link(name, table, kind)) return false;
        name.text = table[name.id];
        return true;
    }

    void link(Name& name, Subject subject) {
        switch (subject) {
            case Subject::ability: link(name, book_.abilities.names, "ability"); break;
            case Subject::attribute: link(name, book_.attributes.names, "attribute"); break;
            case Subject::cooldown:
                link(name, book_.cooldowns, "ability or shared cooldown");
                break;
            case Subject::effect: link(name, book_.effects.names, "effect"); break;
            case Subject::input: link(name, book_.inputs, "ability or input"); break;
            case Subject::montage: link(name, book_.montages.names, "montage"); break;
            case Subject::section: link(name, sections_, "section"); break;
            case Subject::tag: link(name, book_.tags.names, "tag"); break;
            default: break;
        }
    }

    /// Null if there is none of that name.
    const Part* link_actor(Name& name) {
        return name && link(name, cast_, "actor") ? &script_.cast[name.id] : nullptr;
    }

    void link(Part& part) {
        linker_.enter("actor", part.name);
        linker_.limit(part.abilities.size(), "abilities");
        for (Name& ability : part.abilities) link(ability, Subject::ability);
        for (Name& tag : part.tags) link(tag, Subject::tag);
        for (Amount& attribute : part.attributes) {
            link(attribute.name, Subject::attribute);
            refuse_derived(book_, linker_, attribute.name);
        }
        // A bound is then in place before what it bounds.
        std::ranges::stable_sort(part.attributes, {}, [](const Amount& a) { return a.name.id; });
    }

    void link(Action& action) {
        const Where& where = action.subject.where;
        const Part* part = link_actor(action.actor);
        link(action.subject, action.verb->subject);
        link_actor(action.source);
        for (Name& target : action.targets) link_actor(target);
        if (action.verb->subject == Subject::attribute)
            refuse_derived(book_, linker_, action.subject);
        linker_.require(action.verb->subject != Subject::link || part == nullptr || part->is_player,
                        "only a player has a link", where);
    }

    void link(Expectation& expected) {
        const Where& where = expected.subject.where;
        const Tally tally = expected.question->tally;
        link(expected.subject, expected.question->subject);
        const Part* viewer = link_actor(expected.view);
        if (viewer != nullptr && !viewer->is_player)
            linker_.error(where, in_quotes(viewer->name.text) + " is no player, so it has no view");
        const Part* part = link_actor(expected.actor);
        if (expected.question->subject == Subject::word && tally == Tally::none && part != nullptr)
            linker_.require(part->position || part->class_name,
                            "this needs an actor with a position", where);
        if (!expected.view && (tally == Tally::corrections || tally == Tally::cancelled_cues))
            linker_.warning(where, "this is always 0 on the server; name a player as the view");
    }

    Script& script_;
    const abilities::Rulebook& book_;
    abilities::Linker linker_;
    NameTable cast_;
    NameTable sections_;
};

}  // namespace

void link_script(Script& script, const abilities::Rulebook& book,
                 std::vector<Diagnostic>& diagnostics) {
    ScriptLinker(script, book, diagnostics).link();
}

}  // namespace ft::detail::data
