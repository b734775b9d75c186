#include <cmath>

#include "abilities/compile.hpp"

namespace ft::detail::abilities {
namespace {

using Kind = StepRule::Kind;

constexpr double most_patience = 600;
constexpr std::int32_t most_charges = 10'000;
constexpr double longest_montage = 86'400;

bool is_negative(const std::optional<Magnitude>& number) {
    return number && number->constant() && number->post < 0;
}

NameTable names_of(const auto& parts) {
    NameTable names;
    for (const auto& part : parts) names.add(part.name.text);
    return names;
}

void link_montage(Linker& linker, MontageRule& montage) {
    linker.enter("montage", montage.name);
    linker.require(montage.length > 0 && montage.length <= longest_montage,
                   "its length must be above 0 and at most a day");
    linker.limit(montage.sections.size(), "sections");
    linker.limit(montage.markers.size(), "markers");
    const NameTable sections = names_of(montage.sections);
    linker.require(sections.size() == montage.sections.size(), "two sections have one name");
    double earlier = -1;
    for (MontageRule::Section& section : montage.sections) {
        linker.check_spelling(section.name, "section");
        linker.require(
            section.start >= 0 && section.start > earlier && section.start < montage.length,
            "a section must start after the one before it, and within the length",
            section.name.where);
        earlier = section.start;
        if (section.next) linker.link(section.next, sections, "section");
    }
    for (MontageRule::Marker& marker : montage.markers) {
        const bool within = marker.at >= 0 && marker.at <= montage.length;
        linker.link_free(marker.name, "marker");
        linker.require(within, "a marker must lie within the length", marker.name.where);
        if (!within) marker.at = 0;
    }
    std::ranges::stable_sort(montage.markers, {}, &MontageRule::Marker::at);
}

void link_subject(const Rulebook& book, Linker& linker, const NameTable& markers, StepRule& step) {
    switch (step.kind) {
        case Kind::apply:
        case Kind::remove:
        case Kind::wait_effect: linker.link(step.name, book.effects.names, "effect"); break;
        case Kind::cue:
        case Kind::event:
        case Kind::wait_event:
        case Kind::wait_tag:
        case Kind::wait_no_tag: linker.link(step.name, book.tags.names, "tag"); break;
        case Kind::wait_above:
        case Kind::wait_below: linker.link(step.name, book.attributes.names, "attribute"); break;
        case Kind::activate: linker.link(step.name, book.abilities.names, "ability"); break;
        case Kind::wait_marker: linker.link(step.name, markers, "marker"); break;
        case Kind::spawn: linker.check_spelling(step.name, "class"); break;
        case Kind::montage:
            if (linker.link(step.name, book.montages.names, "montage") && step.section)
                linker.link(step.section, names_of(book.montages[step.name.id].sections),
                            "section");
            break;
        default: break;
    }
}

void check_step(Linker& linker, const StepRule& step, const AbilityRule& ability) {
    const auto is_one_of = [&](std::initializer_list<Kind> kinds) {
        return std::ranges::count(kinds, step.kind) != 0;
    };
    const Where& where = step.name.where;
    linker.require(step.amount || !is_one_of({Kind::wait, Kind::wait_above, Kind::wait_below,
                                              Kind::dash, Kind::repeat}),
                   "this step needs an amount", where);
    linker.require(step.length || step.kind != Kind::dash, "a dash needs a length", where);
    linker.require(!is_negative(step.length) &&
                       !(is_negative(step.amount) &&
                         is_one_of({Kind::wait, Kind::repeat, Kind::remove, Kind::montage})),
                   "a step's time, rate or count cannot be negative", where);
    linker.require(!step.lasting || !step.to_target,
                   "only what is on the ability's own actor can last as long as the ability",
                   where);
    linker.require(ability.policy != AbilityPolicy::local_only ||
                       !is_one_of({Kind::apply, Kind::remove, Kind::activate, Kind::event,
                                   Kind::dash, Kind::wait_event, Kind::wait_effect}),
                   "it is local_only, so it cannot change or hear of what the server owns", where);
}

void link_steps(const Rulebook& book, Linker& linker, const NameTable& markers, AbilityRule& rule) {
    linker.limit(rule.steps.size(), "steps");
    linker.require(!rule.code || rule.steps.empty(), "it has both code and steps");
    bool waited = false;
    for (StepRule& step : rule.steps) {
        link_subject(book, linker, markers, step);
        linker.link(step.amount, step.kind == Kind::repeat || step.kind == Kind::wait);
        linker.link(step.length);
        check_step(linker, step, rule);
        const bool endless =
            step.kind == Kind::repeat && step.amount && step.amount->post == forever;
        linker.require(!endless || waited, "steps that repeat for ever must wait", step.name.where);
        waited = step.kind != Kind::repeat && (waited || step.kind >= Kind::wait);
    }
}

Id add_within_limit(NameTable& table, Linker& linker, const Name& name, std::string_view kind) {
    if (!linker.check_spelling(name, kind)) return no_id;
    if (table.size() < no_id) return table.add(name.text);
    linker.error(name.where, "there are too many abilities and " + std::string(kind) + "s");
    return no_id;
}

void link_price(Rulebook& book, Linker& linker, AbilityRule& rule) {
    linker.limit(rule.cost.size() + rule.shared_cooldowns.size(), "costs and cooldowns");
    for (Amount& cost : rule.cost) {
        linker.link(cost.name, book.attributes.names, "attribute");
        linker.link(cost.value);
        refuse_derived(book, linker, cost.name);
    }
    linker.link(rule.cooldown);
    linker.require(!is_negative(rule.cooldown), "its cooldown cannot be negative");
    linker.require(rule.charges >= 1 && rule.charges <= most_charges,
                   "its charges must be from 1 to 10,000");
    linker.require(rule.charges <= 1 || rule.cooldown, "charges need a cooldown to come back");
    for (Amount& shared : rule.shared_cooldowns) {
        shared.name.id = add_within_limit(book.cooldowns, linker, shared.name, "shared cooldown");
        linker.link(shared.value);
        linker.require(shared.name.id >= book.abilities.names.size(),
                       "a shared cooldown cannot have the name of an ability", shared.name.where);
        linker.require(!is_negative(shared.value), "a shared cooldown cannot be negative",
                       shared.name.where);
    }
}

void link_conditions(Rulebook& book, Linker& linker, AbilityRule& rule) {
    for (Names* tags : {&rule.tags, &rule.blocked_by, &rule.cancelled_by, &rule.cancels,
                        &rule.blocks, &rule.owns})
        linker.link_tags(*tags);
    linker.link(rule.needs);
    rule.input.id =
        rule.input ? add_within_limit(book.inputs, linker, rule.input, "input") : rule.name.id;
    const bool starts_itself = rule.passive || !rule.triggers.empty();
    if (starts_itself && !rule.input && rule.security == AbilitySecurity::client_or_server)
        rule.security = AbilitySecurity::server_only;
    linker.limit(rule.triggers.size(), "triggers");
    for (Trigger& trigger : rule.triggers) {
        if (!linker.link(trigger.tag, book.tags.names, "tag")) continue;
        std::vector<Id>& triggered = book.tags.entries[trigger.tag.id].triggers;
        if (triggered.empty() || triggered.back() != rule.name.id)
            triggered.push_back(static_cast<Id>(rule.name.id));
    }
    linker.require(
        rule.policy != AbilityPolicy::local_only || (rule.cost.empty() && rule.owns.empty()),
        "it is local_only, so it can have no cost and own no tags");
    linker.require(
        rule.policy != AbilityPolicy::local_only || (rule.triggers.empty() && !rule.passive),
        "it is local_only, so only its player can start it");
}

void link_targeting(Linker& linker, AbilityRule& rule) {
    Targeting& targeting = rule.targeting;
    linker.link(targeting.range);
    linker.link(targeting.needs);
    linker.require(!is_negative(targeting.range) && targeting.max_targets >= 0 &&
                       targeting.hit_tolerance >= 0 && std::isfinite(targeting.hit_tolerance),
                   "its range, max_targets and hit_tolerance must be 0 or more");
    linker.require(rule.patience > 0 && rule.patience <= most_patience,
                   "its patience must be above 0 and at most 600 seconds");
}

}  // namespace

void compile_montages(Rulebook& book, Linker& linker, std::vector<MontageRule> rules) {
    for (MontageRule& rule : rules) link_montage(linker, rule);
    book.montages.entries = std::move(rules);
}

void compile_abilities(Rulebook& book, Linker& linker, std::vector<AbilityRule> rules) {
    book.inputs = book.cooldowns = book.abilities.names;
    NameTable markers;
    for (const MontageRule& montage : book.montages.entries) {
        for (const MontageRule::Marker& marker : montage.markers) markers.add(marker.name.text);
    }
    for (AbilityRule& rule : rules) {
        linker.enter("ability", rule.name);
        link_price(book, linker, rule);
        link_conditions(book, linker, rule);
        link_targeting(linker, rule);
        link_steps(book, linker, markers, rule);
        if (rule.code && linker.check_spelling(rule.code, "code"))
            book.ability_code.push_back(rule.code);
    }
    book.abilities.entries = std::move(rules);
}

}  // namespace ft::detail::abilities
