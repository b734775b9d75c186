#include "abilities/system.hpp"

#include <fmt/format.h>

#include "abilities/attributes.hpp"
#include "abilities/magnitudes.hpp"
#include "abilities/runner.hpp"
#include "abilities/stage.hpp"
#include "abilities/tags.hpp"

// `AbilitySystem`: its actor, tags and attributes.

namespace ft {
namespace detail::abilities {
namespace {

template <class Entry, class Number>
std::optional<Number> named(const Actor& actor,
                            Table<Entry, BasicNameTable<Number>> Rulebook::* table,
                            std::string_view kind, std::string_view name) {
    return actor ? look_up(actor.world(), (book_of(actor).*table).names, kind, name) : std::nullopt;
}

}  // namespace

std::optional<Id> tag_named(const Actor& actor, std::string_view name) {
    return named(actor, &Rulebook::tags, "tag", name);
}

std::optional<Id> attribute_named(const Actor& actor, std::string_view name) {
    return named(actor, &Rulebook::attributes, "attribute", name);
}

std::optional<Id> effect_named(const Actor& actor, std::string_view name) {
    return named(actor, &Rulebook::effects, "effect", name);
}

std::optional<Id> ability_named(const Actor& actor, std::string_view name) {
    return named(actor, &Rulebook::abilities, "ability", name);
}

const State* locals_of(const Actor& actor) {
    const auto& locals = runtime_of(actor).locals;
    const auto found = locals.find(actor.id());
    return found != locals.end() ? &found->second : nullptr;
}

Duration duration_of(const Actor& actor, std::int64_t ticks) {
    constexpr double most_seconds = 9e9;
    return from_seconds(std::clamp(static_cast<double>(ticks) / actor.world().options().tick_rate,
                                   0.0, most_seconds));
}

}  // namespace detail::abilities

using namespace detail::abilities;

AbilitySystem abilities(Actor actor) {
    AbilitySystem system;
    if (actor && actor.has<Avatar>()) actor = actor.world().find(actor.get<Avatar>().system);
    if (actor && actor.has<Abilities>()) system.actor_ = actor;
    return system;
}

Actor AbilitySystem::avatar() const {
    return actor_ ? avatar_of(actor_, state_of(actor_)) : Actor{};
}

void AbilitySystem::set_avatar(Actor avatar) const {
    const bool separate = avatar && avatar != actor_;
    const ActorId id = separate ? avatar.id() : ActorId{};
    if (actor_.role() != Role::authority || id == state_of(actor_).avatar) return;
    operate(actor_, [&](Operation& operation) {
        if (separate && !avatar.has<Avatar>())
            return operation.report(ErrorCode::bad_argument,
                                    "its avatar needs the component Avatar");
        if (separate) abilities(avatar).set_avatar({});
        Runner runner(operation);
        const auto is_active = [&](const RunState& run) {
            return !operation.book.abilities[run.rule].passive;
        };
        for (const RunHandle run : oldest_first(operation.state.runs, is_active))
            runner.finish(run, AbilityEnding::cancelled);
        if (const Actor old = operation.world.find(operation.state.avatar)) old.edit<Avatar>() = {};
        operation.state.avatar = id;
        operation.state.montage = {};
        operation.stage_changed = true;
        if (separate) avatar.edit<Avatar>().system = actor_.id();
        drive_mover(operation);
    });
}

std::int32_t AbilitySystem::tag_count(std::string_view tag) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    return id ? count_of(book_of(actor_), state_of(actor_).tags, *id) : 0;
}

bool AbilitySystem::has_exact_tag(std::string_view tag) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    return id && count_of(book_of(actor_), state_of(actor_).tags, *id, true) > 0;
}

bool AbilitySystem::matches(const TagQuery& query) const {
    TagQuery linked = query;
    return actor_ && link_in_play(runtime_of(actor_), actor_.world(), linked) &&
           satisfies(book_of(actor_), state_of(actor_), linked);
}

std::vector<std::string_view> AbilitySystem::tags() const {
    std::vector<std::string_view> names;
    if (!actor_) return names;
    for (const auto& [key, held] : state_of(actor_).tags)
        names.push_back(book_of(actor_).tags.names[tag_in(key)]);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

void AbilitySystem::add_tag(std::string_view tag, std::int32_t count) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    if (!id || count <= 0) return;
    operate(actor_,
            [&](Operation& operation) { change_tag(operation, *id, count, {.loose = true}); });
}

void AbilitySystem::remove_tag(std::string_view tag, std::int32_t count) const {
    const std::optional<Id> id = tag_named(actor_, tag);
    if (!id || count <= 0) return;
    operate(actor_,
            [&](Operation& operation) { change_tag(operation, *id, -count, {.loose = true}); });
}

double AbilitySystem::attribute(std::string_view name) const {
    const std::optional<Id> id = attribute_named(actor_, name);
    return id ? attribute_of(book_of(actor_), state_of(actor_).attributes, *id).current : 0;
}

double AbilitySystem::base(std::string_view name) const {
    const std::optional<Id> id = attribute_named(actor_, name);
    return id ? attribute_of(book_of(actor_), state_of(actor_).attributes, *id).base : 0;
}

std::vector<std::string_view> AbilitySystem::attributes(std::string_view set) const {
    std::vector<std::string_view> names;
    if (!actor_) return names;
    const std::string prefix = set.empty() ? "" : fold_case(set) + ".";
    for (const std::string& name : book_of(actor_).attributes.names.names()) {
        if (fold_case(name).starts_with(prefix)) names.emplace_back(name);
    }
    return names;
}

void AbilitySystem::set_base(std::string_view name, double value) const {
    const std::optional<Id> id = attribute_named(actor_, name);
    if (!id) return;
    operate(actor_,
            [&](Operation& operation) { change_base(operation, *id, Op::override, value); });
}

void AbilitySystem::set_defaults(std::string_view group, double level) const {
    operate(actor_, [&](Operation& operation) {
        const Rulebook& book = operation.book;
        bool any = false;
        for (const AttributeEntry& entry : book.attributes.entries) {
            const Name& name = entry.rule.name;
            const auto curve = book.curves.names.find(fmt::format("{}.{}", group, name.text));
            any |= curve.has_value();
            if (curve)
                change_base(operation, static_cast<Id>(name.id), Op::override,
                            book.curves[*curve].at(level));
        }
        if (!any)
            operation.report(ErrorCode::bad_argument,
                             "no attribute has a curve in the group " + in_quotes(group));
    });
}

double AbilitySystem::curve(std::string_view name, double key) const {
    const auto id = named(actor_, &Rulebook::curves, "curve", name);
    return id ? book_of(actor_).curves[*id].at(key) : 0;
}

}  // namespace ft
