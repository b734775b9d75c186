#include <fmt/format.h>

#include <cmath>

#include "abilities/archive.hpp"
#include "abilities/names.hpp"
#include "abilities/wire.hpp"

namespace ft {
namespace detail::abilities {

void members(auto& io, ActorId& id) { io(id.index, id.generation); }
void members(auto& io, glm::dvec3& vector) { io(vector.x, vector.y, vector.z); }
void members(auto& io, UserData& data) { io(data.type, data.bytes); }
void members(auto& io, Hit& hit) { io(hit.actor, hit.point, hit.normal); }
void members(auto& io, TargetData& at) { io(at.actors, at.hits, at.places, at.data); }
void members(auto& io, Payload& with) { io(with.magnitude, with.instigator, with.target); }
void members(auto& io, Value& value) { io(value.name, value.number); }
void members(auto& io, Term& term) { io(term.attribute, term.op, term.channel, term.value); }
void members(auto& io, HeldTag& tag) { io(tag.count, tag.instigator); }
void members(auto& io, CooldownState& cooldown) { io(cooldown.full, cooldown.length); }
void members(auto& io, WaitState& wait) { io(wait.kind, wait.step, wait.subject, wait.threshold); }
void members(auto& io, RunDetails& run) { io(run.members, run.event, run.payload); }
void members(auto& io, CueState& cue) { io(cue.tag, cue.audience, cue.keeper, cue.data); }
void members(auto& io, CueEvent& cue) { io(cue.tag, cue.kind, cue.data); }

void members(auto& io, CueData& data) {
    io(data.magnitude, data.place, data.normal, data.instigator, data.data);
}

void members(Writer& io, AttributeState& attribute) {
    const bool modified = attribute.current != attribute.base;
    io(attribute.base, modified ? std::optional(attribute.current) : std::nullopt);
}

void members(Reader& io, AttributeState& attribute) {
    std::optional<double> modified;
    io(attribute.base, modified);
    attribute.current = modified.value_or(attribute.base);
}

void members(auto& io, EffectDetails& details) {
    io(details.magnitudes, details.values, details.modifiers, details.cause, details.hit,
       details.data, details.source, details.keeper);
}

void members(auto& io, EffectState& effect) {
    io(effect.rule, effect.on, effect.stacks, effect.order, effect.turns, effect.period,
       effect.duration, effect.end, effect.first_period, effect.level, effect.instigator,
       effect.details);
}

void members(auto& io, GrantState& grant) {
    io(grant.rule, grant.input, grant.owed, grant.level, grant.granted_by, grant.modifiers,
       grant.details);
}

void members_before_waits(auto& io, RunState& run) {
    io(run.rule, run.grant, run.key.current, run.order, run.steps_run, run.repeats, run.step,
       run.sustained_by, run.level, run.began, run.clock, run.due, run.held, run.cooled, run.aimed,
       run.details, run.wait_count);
}

void members(Writer& io, RunState& run) {
    members_before_waits(io, run);
    for (const WaitState& wait : std::span(run.waits).first(run.wait_count)) io(wait);
}

void members(Reader& io, RunState& run) {
    members_before_waits(io, run);
    run.wait_count = std::min<std::uint8_t>(run.wait_count, max_waits);
    for (WaitState& wait : std::span(run.waits).first(run.wait_count)) io(wait);
}

void members(auto& io, MontageState& montage) {
    io(montage.serial, montage.rule, montage.next_marker, montage.run, montage.since,
       montage.position, montage.rate, montage.length);
}

void members(auto& io, Request& request) {
    io(request.kind, request.subject, request.steps_run, request.target);
}

void members(auto& io, RunEvent& news) {
    io(news.ability, news.run, news.ending, news.awaited, news.event, news.payload);
}

namespace {

// For a correction's message.

std::string show(const AttributeState& it) { return fmt::format("{} of {}", it.current, it.base); }
std::string show(const HeldTag& it) { return fmt::format("held {} times", it.count); }
std::string show(const CooldownState& it) { return fmt::format("until {}", it.full.number); }
std::string show(const CueState& it) { return fmt::format("tag {}", it.tag); }

std::string show(const EffectState& it) {
    return fmt::format("effect {} x{}{}", it.rule, it.stacks,
                       it.end != no_tick ? fmt::format(" until {}", it.end.number) : "");
}

std::string show(const GrantState& it) {
    return fmt::format("ability {} at level {}", it.rule, it.level);
}

std::string show(const RunState& it) {
    return fmt::format("ability {} after step {} on tick {}", it.rule, it.step, it.clock.number);
}

std::string show(const MontageState& it) {
    return it.serial == 0 ? "none" : fmt::format("montage {} since {}", it.rule, it.since.number);
}

bool is_in_reach(const glm::dvec3& vector) {
    constexpr double furthest = 1e12;  // So that a game's sums and squares stay finite too.
    return std::abs(vector.x) <= furthest && std::abs(vector.y) <= furthest &&
           std::abs(vector.z) <= furthest;
}

}  // namespace

template <class T>
Codec<T> codec() {
    Codec<T> coding{"abilities 1", [](const T& value, BitWriter& out) { Writer{out}(value); },
                    [](T& value, BitReader& in) { Reader{in}(value); }};
    if constexpr (requires(const T& value) { show(value); })
        coding.show = [](const T& value) { return show(value); };
    return coding;
}

template Codec<AttributeState> codec();
template Codec<HeldTag> codec();
template Codec<EffectState> codec();
template Codec<GrantState> codec();
template Codec<RunState> codec();
template Codec<CooldownState> codec();
template Codec<CueState> codec();
template Codec<MontageState> codec();
template Codec<Request> codec();
template Codec<CueEvent> codec();
template Codec<RunEvent> codec();

std::string fault_in(const UserData& data) {
    if (data.type == UserData::broken) return "its struct's `describe` has a mistake";
    if (data.bytes.size() <= max_user_data_bytes) return {};
    return fmt::format("its struct takes {} bytes; the limit is {}", data.bytes.size(),
                       max_user_data_bytes);
}

std::string fault_in(const TargetData& target) {
    if (target == TargetData{}) return {};
    const auto is_sound = [](const Hit& hit) {
        return is_in_reach(hit.point) && is_in_reach(hit.normal);
    };
    if (!std::ranges::all_of(target.hits, is_sound) ||
        !std::ranges::all_of(target.places, is_in_reach))
        return "a place in it is not finite, or is past 1e12";
    BitWriter out;
    Writer{out}(target);
    if (out.bytes().size() <= max_target_bytes) return fault_in(target.data);
    return fmt::format("it takes {} bytes; the limit is {}", out.bytes().size(), max_target_bytes);
}

}  // namespace detail::abilities

std::uint32_t UserData::type_of(const Result<std::string>& layout) {
    constexpr std::uint32_t kinds = 1U << 20;
    return layout ? detail::abilities::hash_name(*layout) % kinds + broken + 1 : broken;
}

}  // namespace ft
