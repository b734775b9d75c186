#include "data/replay/scene.hpp"

#include <algorithm>

#include "data/replay/values.hpp"

namespace ft::detail::replay {
namespace {

// What counts towards the limit: about the memory taken, but the same on every machine.
constexpr std::size_t slot_cost = 48;
constexpr std::size_t field_cost = 128;
constexpr std::size_t level_cost = std::size_t{1} << 20;

constexpr std::uint32_t max_level_serial = (1U << 30) - 1;

std::size_t cost_of(const SceneField& field) {
    return field.value.size() + field.steps.size() * sizeof(Lane);
}

Lane next_lane(Cursor& lanes) { return lanes.left() > 0 ? static_cast<Lane>(lanes.number()) : 0; }

FieldMask read_mask(const SceneActor& actor, Cursor& in) {
    const FieldMask fields = in.number();
    if ((fields >> (actor.fields.size() - 1)) > 1) in.fail();
    return in.ok() ? fields : 0;
}

}  // namespace

FieldMask known_fields(const SceneActor& actor) {
    FieldMask known = 0;
    for (std::size_t i = 0; i < actor.fields.size(); ++i)
        known |= actor.fields[i].value.empty() ? 0 : field_bit(i);
    return known;
}

const Entry* Scene::apply(Cursor& in) {
    const std::size_t before = in.left();
    const std::uint64_t head = in.number();
    entry_.op = static_cast<Op>(head % (1U << op_bits));
    entry_.subject = static_cast<std::uint32_t>(head >> op_bits);
    if (!in.ok() || entry_.subject != head >> op_bits) return nullptr;
    switch (entry_.op) {
        case Op::tick: next_frame(); break;
        case Op::correction: entry_.bytes = in.bytes(); break;
        case Op::spawn: spawn(entry_.subject, in); break;
        case Op::level: enter_level(entry_.subject, in); break;
        default:
            if (entry_.subject >= actors_.size()) return nullptr;
            apply_to_actor(actors_[entry_.subject], in);
    }
    entry_.size = before - in.left();
    return in.ok() && !too_large() ? &entry_ : nullptr;
}

void Scene::enter_level(std::uint32_t index, Cursor& in) {
    const LevelVisit visit{in.below(max_level_serial + 1), index};
    if (visit.serial == 0 || index >= schema_->levels.size()) return in.fail();
    const std::size_t left_behind = std::exchange(level_, visit).serial != 0 ? level_cost : 0;
    memory_ += left_behind;
    passing_ += left_behind;
}

void Scene::spawn(Slot slot, Cursor& in) {
    entry_.type = in.below(schema_->classes.size());
    const ActorId id{in.below(), in.below()};
    if (!in.ok() || slot >= max_actors || source_of(id) == IdSource::client) return in.fail();
    if (slot >= actors_.size()) {
        memory_ += (slot + 1 - actors_.size()) * slot_cost;
        if (too_large()) return;
        actors_.resize(slot + 1);
    }
    if (actors_[slot].type != nullptr) return in.fail();
    const ClassSchema& type = schema_->classes[entry_.type];
    actors_[slot] = {&type, id, std::vector<SceneField>(type.fields.size())};
    memory_ += type.fields.size() * field_cost;
}

void Scene::apply_to_actor(SceneActor& actor, Cursor& in) {
    if (actor.type == nullptr) return in.fail();
    entry_.type = type_of(actor);
    if (entry_.op == Op::call) {
        entry_.message = in.below(schema_->messages.size());
        entry_.bytes = in.bytes();
    } else if (entry_.op == Op::end) {
        entry_.exit = static_cast<Exit>(in.below(static_cast<unsigned>(Exit::torn_off) + 1));
        for (SceneField& field : actor.fields) clear(field);
        passing_ += actor.fields.size() * field_cost;
        actor = {};
    } else {
        each_bit(entry_.fields = read_mask(actor, in), [&](std::uint32_t index) {
            const std::size_t before = in.left();
            entry_.op == Op::unset
                ? clear(actor.fields[index])
                : read_change(actor.type->fields[index], actor.fields[index], in);
            entry_.field_sizes[index] = static_cast<std::uint32_t>(before - in.left());
        });
    }
}

void Scene::clear(SceneField& field) {
    memory_ -= cost_of(field);
    field = {};
}

bool Scene::is_moving(const SceneField& field) const {
    return !field.value.empty() && frame_ - field.changed_in <= 1;
}

void Scene::read_change(const FieldSchema& schema, SceneField& field, Cursor& in) {
    memory_ -= cost_of(field);
    scratch_.clear();
    if (schema.lanes > 0) {
        read_lanes(schema, field, in);
    } else if (schema.format.kind == Format::Kind::keyed) {
        apply_item_patch(field.value, in, scratch_);
    } else {
        append(scratch_, in.bytes());
    }
    field.value = scratch_;
    constexpr std::size_t spare_bytes = 64;
    if (field.value.capacity() > 2 * field.value.size() + spare_bytes) field.value.shrink_to_fit();
    field.changed_in = frame_;
    memory_ += cost_of(field);
}

void Scene::read_lanes(const FieldSchema& schema, SceneField& field, Cursor& in) {
    const bool moving = is_moving(field);
    Cursor before(field.value);
    field.steps.resize(schema.lanes);
    for (Lane& step : field.steps) {
        step = (moving ? step : 0) + static_cast<Lane>(in.signed_number());
        put_number(scratch_, next_lane(before) + step);
        if (field.value.empty()) step = 0;
    }
}

void Scene::write_change(Slot slot, std::uint32_t field, Bytes value, Buffer& out) const {
    write_change(actors_[slot].type->fields[field], actors_[slot].fields[field], value, out);
}

void Scene::write_change(const FieldSchema& schema, const SceneField& field, Bytes value,
                         Buffer& out) const {
    if (schema.format.kind == Format::Kind::keyed) return write_item_patch(field.value, value, out);
    if (schema.lanes == 0) return put_bytes(out, value);
    Cursor before(field.value);
    Cursor after(value);
    for (std::size_t i = 0; i < schema.lanes; ++i) {
        const Lane guess = next_lane(before) + (is_moving(field) ? field.steps[i] : 0);
        put_signed(out, static_cast<std::int32_t>(next_lane(after) - guess));
    }
}

void Scene::write_checkpoint(Buffer& out) const {
    if (level_.serial != 0) put_entry(out, Op::level, level_.index, {level_.serial});
    for (Slot slot = 0; slot < actors_.size(); ++slot) {
        const SceneActor& actor = actors_[slot];
        if (actor.type == nullptr) continue;
        put_entry(out, Op::spawn, slot, {type_of(actor), actor.id.index, actor.id.generation});
        put_entry(out, Op::change, slot, {known_fields(actor)});
        each_bit(known_fields(actor), [&](std::uint32_t index) {
            write_change(actor.type->fields[index], {}, actor.fields[index].value, out);
        });
    }
}

}  // namespace ft::detail::replay
