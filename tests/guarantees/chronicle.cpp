#include "guarantees/chronicle.hpp"

#include <algorithm>

namespace ft::test {

bool Chronicle::same(Field field, const Thing& a, const Thing& b) {
    bool equal = false;
    each_field([&](Field each, const char* /*name*/, auto member, const auto& /*quantiser*/) {
        if (each == field) equal = a.*member == b.*member;
    });
    return equal;
}

std::vector<Tick> Chronicle::ticks_shown(ActorId actor, PlayerId viewer, const Thing& copy,
                                         const Fields& checked, Tick earliest) const {
    std::vector<Tick> ticks;
    Fields hidden_since{};
    const std::vector<Moment>& moments = life(actor);
    for (auto moment = moments.rbegin(); moment != moments.rend() && moment->tick >= earliest;
         ++moment) {
        const auto sight = moment->sights.find(viewer);
        if (sight == moment->sights.end()) break;
        bool matches = sight->second.visible;
        for (std::size_t i = 0; i < field_count; ++i) {
            const auto field = static_cast<Field>(i);
            hidden_since[i] |= !sight->second.allowed[i];
            matches =
                matches &&
                (!checked[i] || (sight->second.allowed[i] && same(field, copy, moment->thing)) ||
                 (hidden_since[i] && (!game_.fields[i].resets || same(field, copy, Thing{}))));
        }
        if (matches) ticks.push_back(moment->tick);
    }
    std::ranges::reverse(ticks);
    return ticks;
}

std::string Chronicle::chart(ActorId actor, PlayerId viewer, const Thing& copy) const {
    const std::vector<Moment>& moments = life(actor);
    const auto recent = std::span(moments).last(std::min<std::size_t>(moments.size(), 100));
    const auto row = [&](const auto& letter) {
        std::string line = "\n";
        for (const Moment& moment : recent)
            line += moment.sights.contains(viewer) ? letter(moment, moment.sights.at(viewer)) : ' ';
        return line;
    };
    std::string text = row([](const Moment& /*moment*/, const Sight& sight) {
        return "-vwm"[sight.visible + sight.wanted + sight.member];
    });
    text += " visible, wanted, member; from tick " + std::to_string(recent.front().tick.number);
    each_field([&](Field field, const char* name, auto /*member*/, const auto& /*quantiser*/) {
        text += row([&](const Moment& moment, const Sight& sight) {
            return sight.allowed[field] ? (same(field, copy, moment.thing) ? '=' : '.') : 'h';
        });
        text += std::string(" ") + name + (game_.fields[field].resets ? " resets" : "") +
                (game_.fields[field].predicted ? "" : " unpredicted") +
                (same(field, copy, Thing{}) ? " default" : "");
    });
    return text;
}

std::optional<Field> Chronicle::leak(ActorId actor, PlayerId viewer, const Thing& copy) const {
    const std::vector<Moment>& moments = life(actor);
    for (std::size_t i = 0; i < field_count; ++i) {
        const auto field = static_cast<Field>(i);
        const auto showed = [&](const Moment& moment) {
            const auto sight = moment.sights.find(viewer);
            return sight != moment.sights.end() && sight->second.visible &&
                   sight->second.allowed[i] && same(field, copy, moment.thing);
        };
        if (!same(field, copy, Thing{}) && std::none_of(moments.rbegin(), moments.rend(), showed))
            return field;
    }
    return std::nullopt;
}

}  // namespace ft::test
