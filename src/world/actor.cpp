#include "foretick/world/actor.hpp"

#include <fmt/format.h>

#include <cmath>

#include "world/calls.hpp"
#include "world/lifecycle.hpp"
#include "world/ownership.hpp"
#include "world/poses.hpp"
#include "world/tick.hpp"

namespace ft {

using namespace detail;

namespace {

std::string_view what_is_missing(const Actor& actor) {
    return actor == Actor{} ? "an empty handle" : "an actor that has ended";
}

[[noreturn]] void panic_for_use_of(const Actor& actor) {
    panic(fmt::format("{} was used; test the handle first", what_is_missing(actor)));
}

ActorRecord& existing(const Actor& actor) {
    ActorRecord* record = Access::record(actor);
    if (record == nullptr) [[unlikely]]
        panic_for_use_of(actor);
    return *record;
}

/// Null unless this machine may change the actor's place in the world now.
ActorRecord* governed(const Actor& actor) {
    ActorRecord* record = living(actor);
    return record != nullptr && record->role == Role::authority && is_simulated(*record) ? record
                                                                                         : nullptr;
}

/// A prediction must not leak into actors that will not be rolled back, so it writes to a copy.
Value& discarded_copy(ActorRecord& actor) {
    WorldState& world = *actor.world;
    if (actor.role != Role::authority) {
        world.report(
            ErrorCode::not_allowed,
            fmt::format("predicted code wrote to a {}, which is outside the prediction group",
                        actor.layout->name()));
    }
    return world.discarded_edits.emplace_back(actor.block);
}

/// The block to write to.
inline Value& writable(ActorRecord& actor, std::uint32_t component) {
    const WorldState& world = *actor.world;
    if (world.side == Side::client && world.mode != Mode::idle && !is_simulated(actor)) [[unlikely]]
        return discarded_copy(actor);
    touch(actor, component);
    return actor.block;
}

/// Looks at the actor's own memory only if it must.
bool is_absent(const ActorRecord& actor, std::uint32_t component) {
    return (actor.layout->optional_components >> component & 1) != 0 &&
           actor.header().absent[component];
}

Header& header_of(Value& block) { return *static_cast<Header*>(block.at()); }

[[noreturn]] void panic_for_lack_of(TypeKey type, const ActorRecord& actor) {
    const auto& components = actor.world->catalog->description.components;
    const auto described = std::ranges::find(
        components, type, [](const ComponentInfo& component) { return component.type.key; });
    panic(fmt::format("an actor of class {} was asked for {}", actor.layout->name(),
                      described != components.end()
                          ? "the component " + described->name + ", which it does not have"
                          : "a type that is not described as a component"));
}

inline std::uint32_t index_of(const ActorRecord& actor, TypeKey type, bool even_if_absent = false) {
    const std::uint32_t index = actor.layout->component_index(type);
    if (index == 0 || (is_absent(actor, index) && !even_if_absent)) [[unlikely]]
        panic_for_lack_of(type, actor);
    return index;
}

void refuse(const ActorRecord& actor, std::string_view what) {
    actor.world->report(ErrorCode::not_allowed,
                        fmt::format("class {}: {}", actor.layout->name(), what));
}

}  // namespace

Actor::operator bool() const { return living(*this) != nullptr; }

ActorId Actor::id() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? actor->id : ActorId{};
}

std::string_view Actor::class_name() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? actor->layout->name() : std::string_view{};
}

World& Actor::world() const { return existing(*this).world->facade; }

bool Actor::has(TypeKey type) const {
    const ActorRecord* actor = Access::record(*this);
    const std::uint32_t index = actor != nullptr ? actor->layout->component_index(type) : 0;
    return index != 0 && !actor->header().absent[index];
}

const void* Actor::get(TypeKey type) const {
    const ActorRecord& actor = existing(*this);
    return shown_block(actor, drawn_).at(actor.layout->components[index_of(actor, type)].offset);
}

void* Actor::edit(TypeKey type, bool add) const {
    ActorRecord& actor = existing(*this);
    const std::uint32_t index = index_of(actor, type, add);
    if (add && is_absent(actor, index)) header_of(writable(actor, 0)).absent[index] = false;
    return writable(actor, index).at(actor.layout->components[index].offset);
}

void Actor::remove(TypeKey type) const {
    if (!*this || !has(type)) return;
    ActorRecord& actor = existing(*this);
    const std::uint32_t index = index_of(actor, type);
    if ((actor.layout->optional_components >> index & 1) == 0) {
        refuse(actor,
               actor.layout->component_names[index] + " is not optional, and cannot be removed");
        return;
    }
    const ValuePart& part = actor.layout->components[index];
    part.type.assign(writable(actor, index).at(part.offset),
                     actor.layout->defaults.at(part.offset));
    header_of(writable(actor, 0)).absent[index] = true;
}

std::optional<glm::dvec3> Actor::location() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? position_of(*actor, drawn_) : std::nullopt;
}

std::optional<Pose> Actor::pose() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? pose_of(*actor, drawn_) : std::nullopt;
}

void Actor::teleport() const {
    if (ActorRecord* actor = living(*this)) ++header_of(writable(*actor, 0)).teleports;
}

Tick Actor::tick() const {
    const ActorRecord* actor = Access::record(*this);
    if (actor == nullptr) return {};
    if (actor->role >= Role::autonomous_proxy) return actor->world->tick;
    return {static_cast<std::int64_t>(std::floor(actor->world->seen_tick))};
}

Role Actor::role() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? actor->role : Role::none;
}

Role Actor::remote_role() const {
    const ActorRecord* actor = Access::record(*this);
    if (actor == nullptr || actor->torn_off) return Role::none;
    if (actor->world->side == Side::client)
        return actor->role == Role::authority ? Role::none : Role::authority;
    if (actor->predictor != nullptr) return Role::autonomous_proxy;
    return std::min(actor->header().remote_role, Role::simulated_proxy);
}

void Actor::set_remote_role(Role role) const {
    ActorRecord* actor = governed(*this);
    if (actor == nullptr || actor->header().remote_role == role) return;
    if (role >= Role::authority) {
        refuse(*actor, "a remote role cannot be authority; tear the actor off instead");
    } else if (actor->layout->options().server_only || actor->torn_off ||
               actor->placement == Placement::fixed) {
        refuse(*actor, "a server-only, torn-off or fixed actor has no remote role");
    } else {
        actor->header().remote_role = role;
        regroup(*actor);
    }
}

PlayerId Actor::owner() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? actor->header().owner : PlayerId::none;
}

bool Actor::owned_here() const {
    return owner() != PlayerId::none && owner() == world().local_player();
}

void Actor::set_owner(Player player) const {
    if (ActorRecord* actor = governed(*this)) detail::set_owner(*actor, Access::record(player));
}

void Actor::set_owning_actor(Actor actor) const {
    if (ActorRecord* self = governed(*this)) detail::set_owning_actor(*self, living(actor));
}

Actor Actor::owning_actor() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? world().find(actor->header().owning_actor) : Actor{};
}

void Actor::attach_to(Actor parent) const {
    if (ActorRecord* actor = governed(*this)) set_parent(*actor, living(parent));
}

Actor Actor::parent() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? world().find(actor->header().parent) : Actor{};
}

void Actor::set_group(Group group) const {
    ActorRecord* actor = governed(*this);
    if (actor != nullptr && std::exchange(actor->group, group) != group) touch(*actor, 0);
}

Group Actor::group() const {
    const ActorRecord* actor = Access::record(*this);
    return actor != nullptr ? actor->group : Group::none;
}

void Actor::set_switch(std::string_view name, bool on) const {
    ActorRecord* actor = governed(*this);
    if (actor == nullptr) return;
    const auto& names = actor->world->catalog->switches;
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        refuse(*actor, fmt::format("no condition names the switch {}", name));
        return;
    }
    const std::uint32_t bit = 1U << (found - names.begin());
    const std::uint32_t switches = on ? actor->switches | bit : actor->switches & ~bit;
    if (std::exchange(actor->switches, switches) != switches) touch(*actor, 0);
}

void Actor::destroy() const {
    ActorRecord* actor = living(*this);
    if (actor == nullptr || !is_simulated(*actor)) return;
    if (actor->role != Role::authority && actor->world->mode == Mode::idle) return;
    if (actor->placement.value_or(Placement::destructible) != Placement::destructible) {
        refuse(*actor, "a level's fixed and no-delete actors cannot be destroyed");
        return;
    }
    end_actor(*actor, EndReason::destroyed);
}

void Actor::set_lifespan(Duration lifespan) const {
    if (ActorRecord* actor = governed(*this)) detail::set_lifespan(*actor, lifespan);
}

void Actor::tear_off() const {
    ActorRecord* actor = governed(*this);
    if (actor == nullptr || actor->torn_off) return;
    if (actor->placement) {
        refuse(*actor, "a level's actors cannot be torn off");
        return;
    }
    actor->torn_off = true;
    set_controller(*actor, nullptr);
}

void Actor::set_ticking(bool ticking) const {
    ActorRecord* actor = living(*this);
    if (actor != nullptr && actor->header().ticking != ticking)
        header_of(writable(*actor, 0)).ticking = ticking;
}

bool Actor::ticking() const {
    const ActorRecord* actor = living(*this);
    return actor != nullptr && actor->header().ticking && actor->layout->info->on_tick;
}

void Actor::set_dormant(bool dormant) const {
    ActorRecord* actor = governed(*this);
    if (actor != nullptr && std::exchange(actor->dormant, dormant) != dormant) flush_dormancy();
}

void Actor::flush_dormancy() const {
    if (ActorRecord* actor = governed(*this)) touch(*actor, 0);
}

void Actor::drive(TypeKey type, const void* input) const {
    ActorRecord* actor = governed(*this);
    if (actor == nullptr) return;
    if (actor->layout->info->on_input.type != type) {
        refuse(*actor, "it was driven with a type that is not its input");
        return;
    }
    actor->layout->input->part.type.assign(actor->input.at(), input);
    actor->world->driven.insert(actor->index);
}

const void* Actor::input(TypeKey type) const {
    const ActorRecord& actor = existing(*this);
    require(actor.layout->info->on_input.type == type,
            "an actor was asked for a type that is not its input");
    return actor.input.at();
}

Result<> Actor::call(TypeKey type, const void* message) const {
    ActorRecord* actor = Access::record(*this);
    if (actor == nullptr)
        return failure(ErrorCode::bad_argument,
                       fmt::format("cannot call a function on {}", what_is_missing(*this)));
    Result<> result = detail::call(*actor, type, message);
    if (!result) actor->world->report(result.error().code, result.error().message);
    return result;
}

}  // namespace ft
