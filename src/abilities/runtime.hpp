#pragma once

#include <deque>
#include <functional>
#include <map>
#include <vector>

#include "abilities/details.hpp"
#include "abilities/rulebook.hpp"
#include "abilities/schedule.hpp"
#include "foretick/abilities/describe.hpp"
#include "foretick/world/options.hpp"

namespace ft::detail::abilities {

/// Code by its name.
template <class Function>
struct Registry {
    [[nodiscard]] const std::function<Function>* find(std::string_view name) const {
        const std::optional<Id> id = names.find(name);
        return id ? &functions[*id] : nullptr;
    }

    NameTable names;
    std::vector<std::function<Function>> functions;
};

/// A function for one attribute or tag.
template <class Function>
struct Hook {
    Name subject;
    std::function<Function> run;
};

template <class Function>
using Hooks = std::vector<Hook<Function>>;

/// What a game has described.
struct Setup {
    bool described = false;
    std::vector<std::string> mistakes;
    Rules rules;
    AbilityOptions options;
    std::deque<AbilityCode> abilities;
    Registry<double(const Calculation&)> magnitudes;
    Registry<void(Execution&)> executions;
    Registry<bool(Actor, Actor, Player)> audiences;
    Hooks<double(const Calculation&, double)> before_change;
    Hooks<void(const AttributeChange&)> after_change, on_attribute;
    Hooks<void(const TagChange&)> after_tag, on_tag;
    Hooks<void(const Cue&)> on_cue;
    std::vector<std::function<void(const EffectChange&)>> after_effect;
    std::vector<std::function<void(const MontageChange&)>> on_montage;
    std::vector<std::function<void(const AbilityChange&)>> on_ability;
};

/// What a client has told its game about one run of an ability.
struct Told {
    Actor actor;
    RunHandle run = RunHandle::none;
    Id ability = 0;
    Tick ended = no_tick;
};

/// The ability system's part of one world. None of it is rolled back.
struct Runtime {
    /// Null for an ability of steps, or for code that this build lacks.
    [[nodiscard]] const AbilityCode* code_of(Id ability) const {
        const Id index = ability < codes.size() ? codes[ability] : no_id;
        return index != no_id ? &setup.abilities[index] : nullptr;
    }

    Setup setup;
    Rulebook book;
    std::vector<Id> codes;

    Schedule schedule;
    /// For each instigator, the actors with an effect that follows one of its attributes.
    std::map<ActorId, std::vector<Actor>> followers;
    /// The runs, cooldowns, cues and montage of each actor's local-only abilities.
    std::map<ActorId, State> locals;
    std::uint32_t local_serial = 0;

    std::vector<std::pair<Actor, Stage>> staged;  ///< As the host last heard of it, unless empty.
    std::vector<Told> told;
    std::deque<std::pair<Actor, RunEvent>> news;  ///< For this host, in order across operations.
    std::vector<std::function<void()>> deferred;  ///< Until the end of a real tick.
    std::vector<std::pair<PredictionKey, Tick>> local_parts;  ///< Those that have run of late.

    // What is going on now.
    Turn* turn = nullptr;
    int calculating = 0;
    int depth = 0;
    int work = 0;

    // Kept for their capacity.
    std::vector<Actor> due;
    std::vector<Id> stale;  ///< Attributes that must be worked out again, highest first.
    std::vector<std::pair<Term, std::uint32_t>> terms;
};

/// It must be an actor with `Abilities` or an `Avatar`.
inline Runtime& runtime_of(const Actor& actor) { return *actor.world().context<Runtime>(); }

/// The one that each of its worlds starts with a copy of.
Runtime& runtime_of(Game& game);

/// From the setup, whose code and hooks it binds.
void make_rulebook(Runtime& runtime, std::vector<Diagnostic>& diagnostics);
/// The same on a server, with the errors as one.
Result<> prepare(Runtime& runtime);
/// What a client must have in common with the server.
std::string layout_of(const Runtime& runtime);
void write_join_data(const Runtime& runtime, BitWriter& out);
void read_join_data(Runtime& runtime, BitReader& in);

/// Reports a name that the table lacks.
template <class Number>
std::optional<Number> look_up(World& world, const BasicNameTable<Number>& table,
                              std::string_view kind, std::string_view name);

}  // namespace ft::detail::abilities
