#pragma once

#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include "foretick/core/struct.hpp"
#include "foretick/session/class_builder.hpp"
#include "foretick/world/detail/description.hpp"

// What `Game`'s functions return, to go on describing. Each stays valid as long as its game.

namespace ft {

/// Describes a component's fields.
template <class T>
class ComponentBuilder {
public:
    explicit ComponentBuilder(detail::ComponentInfo& info) : info_(&info) {}

    /// Replicates a member. After it may come, in this order, a quantiser and then any of: a
    /// `Condition`, `unpredicted`, a `Tolerance`, a `WhenHidden`. Members that are not described
    /// stay on each machine, and are rolled back with the rest.
    template <class Member, class Owner, class First = Exact, class... Options>
    ComponentBuilder& field(std::string name, Member Owner::* member, const First& first = {},
                            const Options&... options) {
        detail::FieldInfo& field = info_->fields.emplace_back();
        field.type = detail::ValueType::of<Member>();
        if constexpr (requires { field.apply(first); }) {
            field.format = detail::field_format<T>(std::move(name), member, Exact{});
            field.apply(first);
        } else {
            field.format = detail::field_format<T>(std::move(name), member, first);
        }
        (field.apply(options), ...);
        return *this;
    }

    /// As `field`, for the vector that says where the actor is.
    template <class Member, class Owner, class... Options>
    ComponentBuilder& location(std::string name, Member Owner::* member,
                               const Options&... options) {
        return field(std::move(name), member, options...).placing(detail::Placing::location);
    }

    /// As `field`, for the `Rotation`, or the `Angle` about the up axis, that says how it is
    /// turned.
    template <class Member, class Owner, class... Options>
    ComponentBuilder& rotation(std::string name, Member Owner::* member,
                               const Options&... options) {
        return field(std::move(name), member, options...).placing(detail::Placing::rotation);
    }

    /// As `field`, for the actor that this one rides on. While it is set, the location and the
    /// rotation are relative to that actor.
    template <class Owner, class... Options>
    ComponentBuilder& base(std::string name, ActorId Owner::* member, const Options&... options) {
        return field(std::move(name), member, options...).placing(detail::Placing::base);
    }

    /// Runs `changed(actor, old_value)` wherever the game is shown, once for each change that is
    /// shown there, and at the start if the value is not the default. An `ActorId` counts as empty
    /// while it does not resolve.
    template <class Member, class Owner, class Function>
    ComponentBuilder& on_change(Member Owner::* member, Function changed) {
        return listen(member, [changed = std::move(changed)](Actor actor, const void* old) {
            changed(actor, *static_cast<const Member*>(old));
        });
    }

    /// For a keyed list, runs `changed(actor, key, before, after)` for each item that differs, in
    /// the order of the keys. `before` is null for a new item, and `after` for a removed one.
    template <class Map, class Owner, class Function>
    ComponentBuilder& on_item(Map Owner::* member, Function changed) {
        const detail::FieldInfo* field = find(member);
        const bool keyed = field != nullptr && field->format.kind == detail::Format::Kind::keyed;
        if (field != nullptr && !keyed)
            info_->mistake = "field " + field->format.name + ": on_item needs ft::Keyed";
        const detail::Format item = keyed ? field->format.parts[0] : detail::Format{};
        return listen(member, [member, item, changed = std::move(changed)](Actor actor,
                                                                           const void* old) {
            const Map& before = *static_cast<const Map*>(old);
            const Map after = actor.get<T>().*member;
            Map all = before;
            all.insert(after.begin(), after.end());
            for (const auto& entry : all) {
                const auto* was = before.contains(entry.first) ? &before.at(entry.first) : nullptr;
                const auto* is = after.contains(entry.first) ? &after.at(entry.first) : nullptr;
                if (was == nullptr || is == nullptr || !detail::same_value(item, was, is))
                    changed(actor, entry.first, was, is);
            }
        });
    }

    /// Keeps some items of a keyed list from some viewers. `restricted(actor, key)` says whether an
    /// item is such, and must depend on this component alone. For those that are,
    /// `visible(actor, player, key)` runs on every tick for each viewer, and may look at anything.
    template <class Map, class Owner>
    ComponentBuilder& restrict_items(Map Owner::* member,
                                     std::function<bool(Actor, std::int64_t)> restricted,
                                     std::function<bool(Actor, Player, std::int64_t)> visible) {
        detail::FieldInfo* field = find(member);
        if (field == nullptr || field->format.kind != detail::Format::Kind::keyed) {
            info_->mistake = "restrict_items must come after a field that is ft::Keyed";
        } else if (!restricted || !visible) {
            info_->mistake = "field " + field->format.name + ": restrict_items needs both tests";
        } else {
            field->item_restricted = std::move(restricted);
            field->item_visible = std::move(visible);
        }
        return *this;
    }

    /// After `restrict_items`: `redact(actor, player, item)` runs with `visible`, and gives the
    /// `std::optional` item that this viewer gets in place of a restricted one.
    template <class Map, class Owner, class Function>
    ComponentBuilder& redact_items(Map Owner::* member, Function redact) {
        using Item = typename Map::mapped_type;
        detail::FieldInfo* field = find(member);
        if (field == nullptr || !field->item_restricted) {
            info_->mistake = "redact_items must come after restrict_items";
            return *this;
        }
        field->item_redacted = [redact](Actor actor, Player viewer, const void* item) {
            std::optional<Item> copy = redact(actor, viewer, *static_cast<const Item*>(item));
            return copy ? std::make_shared<const Item>(std::move(*copy)) : nullptr;
        };
        return *this;
    }

    /// Runs `extend(ClassBuilder)` for each class that has this component, once the game is
    /// described. This is how a system gives its actors handlers.
    template <class Function>
    ComponentBuilder& in_every_class(Function extend) {
        info_->extensions.emplace_back(
            [extend = std::move(extend)](detail::ClassInfo& info) { extend(ClassBuilder(info)); });
        return *this;
    }

private:
    ComponentBuilder& placing(detail::Placing placing) {
        info_->fields.back().placing = placing;
        return *this;
    }

    template <class Member, class Owner>
    detail::FieldInfo* find(Member Owner::* member) {
        for (detail::FieldInfo& field : info_->fields) {
            if (field.format.offset == detail::offset_of<T>(member)) return &field;
        }
        return nullptr;
    }

    template <class Member, class Owner>
    ComponentBuilder& listen(Member Owner::* member,
                             std::function<void(Actor, const void*)> listener) {
        detail::FieldInfo* field = find(member);
        if (field == nullptr) {
            info_->mistake = "on_change and on_item must come after the field that they are for";
        } else if (field->on_change) {
            info_->mistake = "field " + field->format.name + " has two notifications";
        } else {
            field->on_change = std::move(listener);
        }
        return *this;
    }

    detail::ComponentInfo* info_;
};

/// Describes an input, a command, a remote function, an event or the join message.
template <class T>
class MessageBuilder {
public:
    explicit MessageBuilder(detail::MessageInfo& info) : info_(&info) {}

    template <class Member, class Owner, class Spec = Exact>
    MessageBuilder& field(std::string name, Member Owner::* member, const Spec& spec = {}) {
        info_->format.parts.push_back(detail::field_format<T>(std::move(name), member, spec));
        return *this;
    }

    /// For an input: a field that is a press.
    template <class Member, class Owner, class Spec>
    MessageBuilder& field(std::string name, Member Owner::* member, const Spec& spec,
                          Press /*tag*/) {
        info_->presses.push_back(info_->format.parts.size());
        return field(std::move(name), member, spec);
    }
    template <class Member, class Owner>
    MessageBuilder& field(std::string name, Member Owner::* member, Press tag) {
        return field(std::move(name), member, Exact{}, tag);
    }

protected:
    [[nodiscard]] detail::MessageInfo& info() const { return *info_; }

private:
    detail::MessageInfo* info_;
};

/// Describes a remote function's arguments.
template <class T>
class RpcBuilder : MessageBuilder<T> {
public:
    using MessageBuilder<T>::MessageBuilder;

    template <class Member, class Owner, class Spec = Exact>
    RpcBuilder& field(std::string name, Member Owner::* member, const Spec& spec = {}) {
        MessageBuilder<T>::field(std::move(name), member, spec);
        return *this;
    }

    /// The server drops and counts a call to it for which `valid(actor, message)` is false.
    template <class Function>
    RpcBuilder& validate(Function valid) {
        this->info().validate = [valid = std::move(valid)](Actor actor, const void* message) {
            return valid(actor, *static_cast<const T*>(message));
        };
        return *this;
    }
};

/// The most that a game's contexts may send to a client that joins, together.
inline constexpr std::size_t max_join_data_bytes = std::size_t{250} * 1024;

/// Describes how each world gets its copy of a context.
template <class T>
class ContextBuilder {
public:
    explicit ContextBuilder(detail::ContextInfo& info) : info_(&info) {}

    /// The object that each world starts with a copy of.
    [[nodiscard]] T& value() const { return *static_cast<T*>(info_->object()); }

    /// Runs on the server's copy before it starts. A failure is a mistake in the description.
    ContextBuilder& prepare(std::function<Result<>(T&)> function) {
        info_->prepare = [function = std::move(function)](void* self) {
            return function(*static_cast<T*>(self));
        };
        return *this;
    }

    /// Text that must be equal on a client and its server, like the rest of the description.
    ContextBuilder& layout(std::function<std::string(const T&)> function) {
        info_->layout = [function = std::move(function)](const void* self) {
            return function(*static_cast<const T*>(self));
        };
        return *this;
    }

    /// Each client reads into its copy what the server's wrote at the start, before it shows any
    /// actor.
    ContextBuilder& send_on_join(const Codec<T>& codec) {
        detail::Format format = detail::codec_format(codec);
        info_->codec = std::move(format.codec);
        info_->write = std::move(format.write);
        info_->read = std::move(format.read);
        return *this;
    }

private:
    detail::ContextInfo* info_;
};

/// Describes a level's actors.
class LevelBuilder {
public:
    explicit LevelBuilder(detail::LevelInfo& info) : info_(&info) {}

    /// An actor that both sides make when the level loads. `World::placed` finds it by `name`.
    template <class... Components>
    LevelBuilder& place(std::string name, std::string class_name, Placement placement,
                        const Components&... components) {
        const auto values = std::make_shared<const std::tuple<Components...>>(components...);
        info_->actors.push_back(
            {std::move(name),
             std::move(class_name),
             placement,
             {detail::Initial{detail::type_key<Components>(), &std::get<Components>(*values)}...},
             values});
        return *this;
    }

private:
    detail::LevelInfo* info_;
};

}  // namespace ft
