#include <array>
#include <utility>

#include "data/toml_rules.hpp"
#include "data/toml_values.hpp"

namespace ft::detail::data {
namespace {

using StepKind = StepRule::Kind;

/// How one kind of step is written.
struct StepForm {
    /// What its own key holds.
    enum Holds : std::uint8_t { only_true, a_name, a_number, a_time, a_count };

    std::string_view key;
    StepKind kind;
    Holds holds;
    // The keys of its other members, where it has them.
    std::string_view amount{};
    std::string_view length{};
    std::string_view to_target{};
};

using enum StepForm::Holds;

constexpr std::array<StepForm, 25> step_forms{{
    {"commit", StepKind::commit, only_true},
    {"apply", StepKind::apply, a_name, {}, {}, "to"},
    {"remove", StepKind::remove, a_name, "stacks", {}, "to"},
    {"cue", StepKind::cue, a_name, "magnitude", {}, "to"},
    {"montage", StepKind::montage, a_name, "rate", "length"},
    {"activate", StepKind::activate, a_name},
    {"event", StepKind::event, a_name, "magnitude", {}, "to"},
    {"spawn", StepKind::spawn, a_name},
    {"dash", StepKind::dash, a_number, {}, "length"},
    {"repeat", StepKind::repeat, a_count},
    {"wait", StepKind::wait, a_time},
    {"wait_press", StepKind::wait_press, only_true, {}, "timeout"},
    {"wait_release", StepKind::wait_release, only_true, {}, "timeout"},
    {"wait_confirm", StepKind::wait_confirm, only_true, {}, "timeout"},
    {"wait_target", StepKind::wait_target, only_true, {}, "timeout"},
    {"wait_montage", StepKind::wait_montage, only_true, {}, "timeout"},
    {"wait_marker", StepKind::wait_marker, a_name, {}, "timeout"},
    {"wait_event", StepKind::wait_event, a_name, {}, "timeout"},
    {"wait_tag", StepKind::wait_tag, a_name, {}, "timeout"},
    {"wait_no_tag", StepKind::wait_no_tag, a_name, {}, "timeout"},
    {"wait_above", StepKind::wait_above, a_name, "value", "timeout"},
    {"wait_below", StepKind::wait_below, a_name, "value", "timeout"},
    {"wait_effect", StepKind::wait_effect, a_name, {}, "timeout"},
    {"wait_server", StepKind::wait_server, only_true, {}, "timeout"},
    {"wait_client", StepKind::wait_client, only_true, {}, "timeout"},
}};

void read_subject(const Field& field, StepForm::Holds holds, StepRule& step) {
    switch (holds) {
        case only_true: return field.must_be_true();
        case a_name: return field.into(step.name);
        case a_number: step.amount = read_magnitude(field); return;
        case a_time: step.amount = or_infinite<read_time>(field); return;
        case a_count: step.amount = or_infinite<read_magnitude>(field); return;
    }
}

std::optional<StepRule> read_step(const Field& field) {
    Keys keys(field, "a step");
    const StepForm* form = keys.one_of(step_forms);
    if (form == nullptr) return std::nullopt;
    StepRule step{form->kind, Name("", field.where())};
    read_subject(keys[form->key], form->holds, step);
    if (form->amount == "value") {
        step.amount = read_magnitude(keys.need(form->amount)).value_or(0);
    } else if (!form->amount.empty()) {
        step.amount = read_magnitude(keys[form->amount]);
    }
    if (!form->length.empty()) step.length = read_time(keys[form->length]);
    if (!form->to_target.empty()) keys[form->to_target].into(step.to_target, {"self", "target"});
    if (step.kind == StepKind::apply || step.kind == StepKind::cue)
        keys["lasting"].into(step.lasting);
    if (step.kind == StepKind::montage) keys["section"].into(step.section);
    if (form->holds == a_name && !step.name) return std::nullopt;
    return step;
}

Trigger read_trigger(const Field& field) {
    struct Form {
        std::string_view key;
        Trigger::On on;
    };
    static constexpr std::array<Form, 3> forms{{{"event", Trigger::On::event},
                                                {"tag_added", Trigger::On::tag_added},
                                                {"tag_present", Trigger::On::tag_present}}};
    Keys keys(field, "a trigger");
    const Form* form = keys.one_of(forms);
    return form != nullptr ? Trigger{keys[form->key].name(), form->on} : Trigger{};
}

Targeting read_targeting(const Field& field) {
    Keys keys(field, "targeting");
    Targeting targeting;
    targeting.range = read_magnitude(keys["range"]);
    keys["max_targets"].into(targeting.max_targets);
    keys["hit_tolerance"].into(targeting.hit_tolerance);
    targeting.needs = read_query(keys["requires"]);
    return targeting;
}

void read_policies(Keys& keys, AbilityRule& rule) {
    keys["policy"].into(rule.policy,
                        {"local_predicted", "local_only", "server_only", "server_initiated"});
    keys["security"].into(rule.security, {"client_or_server", "server_only_execution",
                                          "server_only_termination", "server_only"});
    keys["predicted"].into(rule.predicted);
    keys["instancing"].into(rule.instancing, {"one", "retrigger", "many"});
    rule.targeting = read_targeting(keys["targeting"]);
    rule.patience = read_seconds(keys["patience"]).value_or(rule.patience);
}

void read_conditions(Keys& keys, AbilityRule& rule) {
    keys["tags"].into(rule.tags);
    rule.needs = read_query(keys["requires"]);
    keys["blocked_by"].into(rule.blocked_by);
    keys["cancelled_by"].into(rule.cancelled_by);
    keys["cancels"].into(rule.cancels);
    keys["blocks"].into(rule.blocks);
    keys["owns"].into(rule.owns);
    keys["input"].into(rule.input);
    for (const Field& item : keys["triggers"].items()) {
        if (Trigger trigger = read_trigger(item); trigger.tag)
            rule.triggers.push_back(std::move(trigger));
    }
    keys["passive"].into(rule.passive);
}

MontageRule::Section read_section(const Field& field) {
    Keys keys(field, "a section");
    MontageRule::Section section{keys.need("name").name(), read_seconds(keys["start"]).value_or(0)};
    keys["next"].into(section.next);
    keys["last"].into(section.last);
    return section;
}

MontageRule::Marker read_marker(const Field& field) {
    Keys keys(field, "a marker");
    return {keys.need("name").name(), read_seconds(keys.need("at")).value_or(0)};
}

}  // namespace

AbilityRule read_ability(const Field& entry) {
    Keys keys(entry, "an ability");
    AbilityRule rule{entry.key()};
    read_policies(keys, rule);
    read_conditions(keys, rule);
    rule.cost = read_amounts(keys["cost"]);
    rule.cooldown = read_time(keys["cooldown"]);
    keys["charges"].into(rule.charges);
    rule.shared_cooldowns = read_amounts(keys["shared_cooldowns"], read_time);
    keys["code"].into(rule.code);
    for (const Field& item : keys["steps"].items()) {
        if (std::optional<StepRule> step = read_step(item)) rule.steps.push_back(std::move(*step));
    }
    return rule;
}

MontageRule read_montage(const Field& entry) {
    constexpr double long_enough = 86'400;  // In place of a wrong length, so that its parts fit.
    Keys keys(entry, "a montage");
    MontageRule rule{entry.key(), read_seconds(keys.need("length")).value_or(long_enough)};
    for (const Field& item : keys["sections"].items()) {
        if (MontageRule::Section section = read_section(item); section.name)
            rule.sections.push_back(std::move(section));
    }
    for (const Field& item : keys["markers"].items()) {
        if (MontageRule::Marker marker = read_marker(item); marker.name)
            rule.markers.push_back(std::move(marker));
    }
    return rule;
}

}  // namespace ft::detail::data
