#include "thing_witness.hpp"

#include <algorithm>
#include <utility>

namespace soak {
namespace {

constexpr std::size_t packet_bytes = 1100;
constexpr std::size_t large_field_bytes = 4096;

/// As notifications tell of it: a reference that does not resolve is empty.
Digest as_notified(ft::Actor actor, Digest state) {
    if (!actor.world().find(actor.get<Thing>().other)) state.hashes[other] = 0;
    return state;
}

std::vector<Ticks> common(const std::vector<Ticks>& some, const std::vector<Ticks>& others) {
    std::vector<Ticks> both;
    for (const Ticks& a : some) {
        for (const Ticks& b : others) {
            const Ticks overlap{std::max(a.first, b.first), std::min(a.last, b.last)};
            if (overlap.first <= overlap.last) both.push_back(overlap);
        }
    }
    return both;
}

void grant(Clearance& clearance, const Thing& thing, const Sight& sight) {
    const auto allows = [&](Field field) { return (sight.allowed & bit(field)) != 0; };
    if (allows(wide)) clearance.grant(thing.wide);
    if (allows(text)) clearance.grant(token_in(thing.text.data(), thing.text.size()));
    if (allows(blob)) clearance.grant(token_in(thing.blob.data(), thing.blob.size()));
    for (const auto& [key, token] : thing.items) {
        if (allows(items) && (sight.privy || key >= 0)) clearance.grant(token);
    }
}

}  // namespace

void ThingWitness::record(ft::Actor original, bool placed, const Sight& sight,
                          const Digest& state) {
    auto place = files_.find(original.id());
    if (place == files_.end()) {
        place = files_.emplace(original.id(), File{{schema_, placed}}).first;
        // Every client has it as it was placed, however late it comes.
        if (placed) place->second.chronicle.record({-1}, {true, true, false, true, all_fields}, {});
    } else if (place->second.chronicle.newest().sight.wanted && !sight.visible) {
        log_.reach(Path::concealment);
    }
    File& file = place->second;
    file.alive = static_cast<bool>(original);
    if (!file.chronicle.record(original.world().tick(), sight, state)) return;
    if (sight.visible) return grant(clearance_, original.get<Thing>(), sight);
    // Concealment takes the calls that have not run with it.
    std::erase_if(owed_, [&](const auto& call) { return call.second == original.id(); });
}

void ThingWitness::leave_level() {
    std::erase_if(owed_, [&](const auto& call) {
        const File& file = files_.at(call.second);
        return file.chronicle.placed() && !file.alive;
    });
}

void ThingWitness::listen(ft::World& world) {
    listener_ = {std::bind_front(&ThingWitness::check_notification, this),
                 std::bind_front(&ThingWitness::check_call, this)};
    world.set_context(listener_);
}

ThingWitness::File* ThingWitness::file_of(ft::Actor actor) {
    const auto place = files_.find(actor.id());
    if (place == files_.end()) return nullptr;
    if (place->second.copy.actor != actor) place->second.copy = {actor};
    return &place->second;
}

void ThingWitness::check(const ft::World& world) {
    std::optional<std::vector<Ticks>> group;
    for (const ft::Actor actor : world.actors<Thing>()) {
        const Digest state(actor.get<Thing>());
        File* file = file_of(actor);
        if (file == nullptr) {
            // A late joiner places a level's actors before it hears which were destroyed.
            if (state == Digest{}) continue;
            return log_.fail(Check::secrets, "client {} has thing {}, which ended before it came",
                             client_, name(actor.id()));
        }
        check_notified(file->copy, state);
        const bool member = actor.role() == ft::Role::autonomous_proxy;
        if (!member && file->copy.shown && state == file->copy.checked) continue;
        const bool just_released = std::exchange(file->copy.member, member) && !member;
        const std::vector<Ticks> ticks = check_state(*file, state, just_released);
        if (member) group = group ? common(*group, ticks) : ticks;
        if (group && group->empty())
            log_.fail(Check::group, "client {}'s group is of no one tick, with thing {}{}", client_,
                      name(actor.id()), file->chronicle.chart(state));
    }
}

std::vector<Ticks> ThingWitness::check_state(File& file, const Digest& state, bool just_released) {
    Copy& copy = file.copy;
    const Fields changed = state.differences(std::exchange(copy.checked, state));
    const std::size_t bytes = (changed & bit(blob)) != 0 ? copy.actor.get<Thing>().blob.size() : 0;
    const bool in_group =
        copy.actor.role() == ft::Role::autonomous_proxy && (schema_.predicted & bit(blob)) != 0;
    if (bytes > large_field_bytes) {
        log_.reach(Path::large_field);
    } else if (bytes > packet_bytes) {
        log_.reach(in_group ? Path::group_in_parts : Path::record_in_parts);
    }
    if (const Fields leaks = file.chronicle.leaks(state, changed); leaks != 0)
        log_.fail(Check::secrets, "client {} shows what it may not see of thing {}: {}{}", client_,
                  name(copy.actor.id()), names(leaks), file.chronicle.chart(state));
    const ft::Tick earliest = copy.shown.value_or(ft::Tick{-1});
    std::vector<Ticks> ticks = file.chronicle.ticks_shown(state, earliest, just_released);
    if (ticks.empty())
        log_.fail(Check::one_tick, "client {}'s thing {} is of no one tick from {} on{}", client_,
                  name(copy.actor.id()), earliest.number, file.chronicle.chart(state));
    if (!ticks.empty()) copy.shown = ticks.back().first;
    if (log_.tracing && changed != 0)
        log_.note("client {} shows thing {} in role {}, as of tick {} or later: {}", client_,
                  name(copy.actor.id()), static_cast<int>(copy.actor.role()),
                  copy.shown.value_or(earliest).number, names(changed));
    return ticks;
}

void ThingWitness::check_notified(const Copy& copy, Digest state) {
    const Fields missed = as_notified(copy.actor, state).differences(copy.notified);
    if (missed != 0)
        log_.fail(missed == bit(other) ? Check::references : Check::notifications,
                  "client {} was not told of a change to thing {}: {}", client_,
                  name(copy.actor.id()), names(missed));
}

void ThingWitness::check_notification(ft::Actor actor, Field field, const Thing& old) {
    File* file = file_of(actor);
    if (file == nullptr) return;
    Digest& notified = file->copy.notified;
    const Digest state(actor.get<Thing>());
    const Digest shown = as_notified(actor, state);
    const Fields untold = shown.differences(notified);
    const char* fault = nullptr;
    if (actor.world().step().resimulating()) fault = "in a resimulation";
    if ((untold & bit(field)) == 0) fault = "without a change";
    if ((untold & (bit(field) - 1)) != 0) fault = "before that of an earlier field";
    if ((Digest(old).differences(notified) & bit(field)) != 0) fault = "with a wrong old value";
    if (fault != nullptr)
        log_.fail(Check::notifications, "client {} was notified of {} of thing {} {}", client_,
                  names(bit(field)), name(actor.id()), fault);
    if (field == other && state.hashes[other] == file->copy.checked.hashes[other] &&
        shown.hashes[other] != 0)
        log_.reach(Path::reference_resolved);
    notified.hashes[field] = shown.hashes[field];
}

void ThingWitness::check_call(ft::Actor actor, const Ping& ping, bool reliable) {
    const std::uint32_t number = number_of(ping.token);
    const auto fail = [&](Check check, const std::string& how) {
        log_.fail(check, "client {} ran call {} of tick {} on thing {} {}", client_, number,
                  ping.tick.number, name(actor.id()), how);
    };
    log_.note("client {} runs call {}", client_, number);
    if (!clearance_.has(ping.token)) return fail(Check::secrets, "although it was concealed");
    if (!pings_.insert(ping.token).second) fail(Check::reliable, "twice");
    if (reliable && std::exchange(last_reliable_, number) > number)
        fail(Check::reliable, "out of order");
    const Chronicle& chronicle = files_.at(actor.id()).chronicle;
    const Digest state(actor.get<Thing>());
    // A group ends its members as it arrives, and their last calls then find a false handle.
    if (!actor && !chronicle.was_member())
        fail(Check::calls, "after its removal" + chronicle.chart(state));
    if (chronicle.ticks_shown(state, ping.tick).empty())
        fail(Check::calls, "before its state of that tick" + chronicle.chart(state));
    owed_.erase(ping.token);
}

std::string ThingWitness::difference(const File& file, ft::Actor copy) const {
    const auto& [ticks, sight, state] = file.chronicle.newest();
    const bool expected = file.alive && (sight.wanted || file.chronicle.placed());
    if (expected != static_cast<bool>(copy)) return expected ? "is missing" : "should have gone";
    if (!copy) return {};
    const Digest shown(copy.get<Thing>());
    const Fields allowed = sight.wanted ? sight.allowed : 0;
    const Fields wrong = (shown.differences(state) & allowed) |
                         (shown.differences({}) & ~allowed & schema_.resetting);
    return wrong != 0 ? "is wrong in " + names(wrong) + file.chronicle.chart(shown) : "";
}

std::optional<Failure> ThingWitness::unsettled(const ft::World& world) const {
    for (const auto& [id, file] : files_) {
        if (const std::string what = difference(file, world.find(id)); !what.empty())
            return Failure{Check::convergence, fmt::format("thing {} {}", name(id), what)};
    }
    if (owed_.empty()) return std::nullopt;
    const auto& [token, actor] = *owed_.begin();
    return Failure{Check::reliable, fmt::format("call {} on thing {} never ran{}", number_of(token),
                                                name(actor), files_.at(actor).chronicle.chart({}))};
}

}  // namespace soak
