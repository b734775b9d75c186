#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "foretick/core/detail/format.hpp"
#include "foretick/world/hit_shape.hpp"
#include "foretick/world/options.hpp"
#include "foretick/world/step.hpp"

// A game as run-time data. `Game` fills it in from C++ types.

namespace ft::detail {

/// What a field says about where its actor is.
enum class Placing : std::uint8_t { none, location, rotation, base };

struct FieldInfo {
    Format format;
    ValueType type;
    Condition when;
    Placing placing = Placing::none;
    bool predicted = true;
    std::optional<double> tolerance;
    std::optional<WhenHidden> when_hidden;
    std::function<void(Actor, const void* old)> on_change;
    std::function<bool(Actor, std::int64_t key)> item_restricted;
    std::function<bool(Actor, Player, std::int64_t key)> item_visible;
    /// Null if the viewer gets the item as it is.
    std::function<std::shared_ptr<const void>(Actor, Player, const void* item)> item_redacted;

    void apply(const Condition& condition) { when = when && condition; }
    void apply(Unpredicted /*tag*/) { predicted = false; }
    void apply(Tolerance option) { tolerance = option.value; }
    void apply(WhenHidden option) { when_hidden = option; }
};

struct ClassInfo;

struct ComponentInfo {
    std::string name;
    ValueType type;
    std::vector<FieldInfo> fields;
    std::string mistake;
    std::vector<std::function<void(ClassInfo&)>> extensions;  ///< For each class that has it.
};

/// An input, a command, a remote function, an event or a join message, under its format's name.
struct MessageInfo {
    ValueType type;
    Format format;
    RpcOptions rpc;
    std::function<bool(Actor, const void*)> validate;
    std::vector<std::size_t> presses;  ///< Which of an input's fields are.
};

template <class Function>
struct Handler {
    TypeKey type = nullptr;
    std::function<Function> run;
};

struct ClassPart {
    TypeKey type = nullptr;
    bool optional = false;
    Condition when;
    std::function<void(Actor, const void* was_present)> on_change;
};

struct HitboxInfo {
    std::string name;
    HitShape shape;  ///< Unless it has a function to pose it.
    std::function<std::optional<HitShape>(Actor, double tick)> pose{};
    bool animated = false;
};

struct ClassInfo {
    std::string name;
    ClassOptions options;
    std::vector<ClassPart> parts;
    TickOptions tick;
    std::function<void(Actor)> on_begin;
    std::function<void(Actor, Step&)> on_tick;
    std::function<void(Actor, EndReason)> on_end;
    Handler<void(Actor, const void*, Step&)> on_input;
    std::vector<Handler<Verdict(Actor, const void*, Step&)>> on_command;
    std::vector<Handler<void(Actor, const void*, Player)>> on_call;
    std::vector<HitboxInfo> hitboxes;
    bool rewound = false;
    std::vector<Handler<void(Actor, const void*, const Prediction&)>> on_event;
    std::string mistake;
};

struct PlacedInfo {
    std::string name;
    std::string class_name;
    Placement placement = Placement::fixed;
    std::vector<Initial> initial;
    std::shared_ptr<const void> values;  ///< What `initial` points into.
};

struct LevelInfo {
    std::string name;
    std::vector<PlacedInfo> actors{};
};

struct SystemInfo {
    Phase phase;
    std::function<void(Step&)> run;
};

struct OutsideStateInfo {
    ValueType type;
    std::function<void(World&, void*)> save;
    std::function<void(World&, const void*)> restore;
};

struct ContextInfo {
    TypeKey type = nullptr;
    std::function<void*()> object;  ///< Holds it, so a copy of this copies the object.
    std::string name;
    std::function<Result<>(void*)> prepare;
    std::function<std::string(const void*)> layout;
    std::string codec;
    std::function<void(const void*, BitWriter&)> write;
    std::function<void(void*, BitReader&)> read;
};

/// Deques, so that a builder stays valid while more is described.
struct Description {
    GameOptions options;
    std::deque<ComponentInfo> components;
    std::deque<MessageInfo> inputs;
    std::deque<MessageInfo> commands;
    std::deque<MessageInfo> rpcs;
    std::deque<MessageInfo> events;
    std::deque<MessageInfo> join_messages;
    std::deque<ClassInfo> classes;
    std::deque<LevelInfo> levels;
    std::deque<ContextInfo> contexts;
    std::vector<SystemInfo> systems;
    std::vector<OutsideStateInfo> outside_states;
};

}  // namespace ft::detail
