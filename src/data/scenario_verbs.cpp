#include "data/scenario_script.hpp"

namespace ft::detail::data {
namespace {

constexpr std::array<std::string_view, 4> unaimed{"by"};
constexpr std::array<std::string_view, 4> aimed{"by", "target", "place", "hit"};

void apply_effect(const Deed& deed) {
    ApplyOptions options;
    options.level = deed.action.level;
    options.instigator = deed.source;
    options.values = deed.action.values;
    options.stacks = deed.action.stacks.value_or(1);
    deed.self.apply(deed.name, options);
}

void remove_effect(const Deed& deed) {
    deed.self.remove(EffectQuery{.name = deed.name}, deed.action.stacks.value_or(max_stacks));
}

void set_time_left(const Deed& deed) {
    for (const ActiveEffect& effect : deed.self.effects({.name = deed.name}))
        deed.self.set_time_left(effect.handle, deed.action.left);
}

void grant_ability(const Deed& deed) {
    deed.self.grant(deed.name, {.level = deed.action.level, .values = deed.action.values});
}

void revoke_ability(const Deed& deed) {
    for (const GrantedAbility& ability : deed.self.granted()) {
        if (ability.name == deed.name) deed.self.revoke(ability.handle);
    }
}

void send_event(const Deed& deed) {
    deed.self.send_event(deed.name, {deed.action.number, deed.source.id(), deed.target});
}

Verb request(std::string_view key, Subject subject, std::array<std::string_view, 4> options,
             Prediction (*ask)(const Deed&)) {
    return {key, subject, options, ask, nullptr};
}

Verb change(std::string_view key, Subject subject, std::array<std::string_view, 4> options,
            void (*make)(const Deed&)) {
    return {key, subject, options, nullptr, make};
}

}  // namespace

std::span<const Verb> verbs() {
    using enum Subject;
    static const std::array all{
        request("activate", ability, aimed,
                [](const Deed& d) { return d.self.activate(d.name, d.target); }),
        request("activate_tag", tag, aimed,
                [](const Deed& d) { return d.self.activate_by_tag(d.name, d.target); }),
        request("press", input, aimed,
                [](const Deed& d) { return d.self.press(d.name, d.target); }),
        request("release", input, unaimed, [](const Deed& d) { return d.self.release(d.name); }),
        request("confirm", only_true, unaimed, [](const Deed& d) { return d.self.confirm(); }),
        request("decline", only_true, unaimed, [](const Deed& d) { return d.self.decline(); }),
        request("send_target", ability, aimed,
                [](const Deed& d) { return d.self.send_target(d.name, d.target); }),
        request("end", ability, unaimed, [](const Deed& d) { return d.self.end(d.name); }),
        request("cancel", ability, unaimed, [](const Deed& d) { return d.self.cancel(d.name); }),

        change("apply", effect, {"source", "level", "stacks", "values"}, apply_effect),
        change("remove", effect, {"stacks"}, remove_effect),
        change("set_time_left", effect, {"left"}, set_time_left),
        change("grant", ability, {"level", "values"}, grant_ability),
        change("revoke", ability, {}, revoke_ability),
        change("event", tag, {"source", "magnitude", "target"}, send_event),
        change("add_tag", tag, {}, [](const Deed& d) { d.self.add_tag(d.name); }),
        change("remove_tag", tag, {}, [](const Deed& d) { d.self.remove_tag(d.name); }),
        change("set_base", attribute, {"value"},
               [](const Deed& d) { d.self.set_base(d.name, d.action.number); }),
        change("set_cooldown", cooldown, {"left"},
               [](const Deed& d) { d.self.set_cooldown(d.name, d.action.left); }),
        change("link", link, {}, [](const Deed& d) { d.change_link(d.action.link); }),
    };
    return all;
}

}  // namespace ft::detail::data
