#include "data/replay/schema.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/scalar.hpp"
#include "data/replay/format.hpp"
#include "foretick/world/world.hpp"

namespace ft::detail::replay {
namespace {

using FormatKind = Format::Kind;
using NumberKind = Quantiser::Kind;

// Files hold these numbers, so new kinds go at the end.
static_assert(static_cast<int>(FormatKind::custom) == 7 && static_cast<int>(Scalar::f64) == 10 &&
              static_cast<int>(NumberKind::actor) == 6);

constexpr int highest_tick_rate = 1000;
constexpr std::int64_t latest_first_tick = std::int64_t{1} << 48;
constexpr std::size_t max_contexts = 1024;

void put_format(Buffer& out, const Format& format) {
    put_number(out, static_cast<unsigned>(format.kind));
    put_text(out, format.name);
    if (format.kind == FormatKind::custom) put_text(out, format.codec);
    if (format.kind == FormatKind::number) {
        put_number(out, static_cast<unsigned>(format.number.kind));
        put_number(out, static_cast<unsigned>(format.number.scalar));
        put_signed(out, format.number.low);
        put_number(out, format.number.top);
        put_number(out, std::bit_cast<std::uint64_t>(format.number.step));
    }
    put_number(out, format.parts.size());
    for (const Format& part : format.parts) put_format(out, part);
}

void put_class(Buffer& out, const ClassLayout& layout) {
    put_text(out, layout.name());
    put_number(out, layout.fields.size());
    for (const FieldLayout& field : layout.fields) {
        const std::size_t flag_at =
            field.component == 0 ? field.offset : offsetof(Header, absent) + field.component;
        const auto flag = std::ranges::find(layout.fields, flag_at, &FieldLayout::offset);
        put_text(out, field.name);
        put_number(out, flag != layout.fields.end() ? flag - layout.fields.begin() : 0);
        put_format(out, field.format());
    }
}

/// Whether `restore` is safe with it, for any lanes.
bool is_sound(const Quantiser& number) {
    const Quantiser exact = exact_quantiser(number.scalar);
    if (number.kind == NumberKind::integer) return !is_real(number.scalar);
    if (number.kind >= NumberKind::tick)
        return number.scalar == Scalar::u64 && number.low == 0 && number.top == exact.top;
    if (!is_real(number.scalar)) return false;
    if (number.kind == NumberKind::real) return number.top == exact.top;
    const auto low = static_cast<double>(number.low);
    const double steps = std::max(-low, low + static_cast<double>(number.top));
    const double largest =
        number.scalar == Scalar::f32 ? std::numeric_limits<float>::max() : 0x1p1000;
    return number.bits <= lane_width && number.step > 0 && steps <= 0x1p53 &&
           steps * number.step <= largest;
}

bool has_right_parts(const Format& format) {
    const bool container = format.kind >= FormatKind::list && format.kind <= FormatKind::keyed;
    return format.kind == FormatKind::record || format.parts.size() == (container ? 1 : 0);
}

std::size_t lanes_in(const Format& format) {
    std::size_t lanes = format.kind == FormatKind::number ? lane_count(format.number) : 0;
    for (const Format& part : format.parts) lanes += lanes_in(part);
    return lanes;
}

class SchemaReader {
public:
    explicit SchemaReader(Bytes bytes) : in_(bytes) {}

    std::optional<Schema> read() {
        Schema schema{name(), static_cast<int>(in_.below(highest_tick_rate + 1))};
        for (ClassSchema& type : list(schema.classes)) read_class(type);
        for (MessageSchema& message : list(schema.messages)) {
            message.event = in_.below(2) != 0;
            read_format(message.format, 1);
        }
        std::size_t places_left = max_actors;
        for (LevelSchema& level : list(schema.levels)) {
            level.name = name();
            for (std::string& placed : list(level.placed, places_left)) placed = name();
        }
        if (!in_.done() || schema.tick_rate == 0) return std::nullopt;
        return schema;
    }

private:
    std::string name() { return in_.text(max_name_bytes); }

    template <class T>
    std::vector<T>& list(std::vector<T>& items, std::size_t& allowance) {
        items.resize(in_.below(std::min(allowance, in_.left()) + 1));
        allowance -= items.size();
        return items;
    }

    template <class T>
    std::vector<T>& list(std::vector<T>& items) {
        return list(items, parts_left_);
    }

    void read_class(ClassSchema& type) {
        type.name = name();
        for (FieldSchema& field : list(type.fields)) {
            field.name = name();
            field.absence = in_.below(type.fields.size());
            read_format(field.format, 1);
            if (has_fixed_size(field.format)) field.lanes = lanes_in(field.format);
        }
        if (type.fields.empty() || type.fields.size() > max_fields) in_.fail();
    }

    void read_format(Format& format, std::size_t depth) {
        if (depth > max_schema_depth) return in_.fail();
        format.kind = choice(FormatKind::custom);
        format.name = name();
        if (format.kind == FormatKind::custom) format.codec = name();
        if (format.kind == FormatKind::number) read_number(format.number);
        for (Format& part : list(format.parts)) read_format(part, depth + 1);
        if (!has_right_parts(format)) in_.fail();
    }

    void read_number(Quantiser& number) {
        number.kind = choice(NumberKind::actor);
        number.scalar = choice(Scalar::f64);
        number.low = in_.signed_number();
        number.top = in_.number();
        number.step = std::bit_cast<double>(in_.number());
        number.bits = static_cast<std::uint8_t>(std::bit_width(number.top));
        for (unsigned i = 0; i < number.parts.size(); ++i)
            number.parts[i] = static_cast<std::uint8_t>(i * size_of(number.scalar));
        if (!is_sound(number)) in_.fail();
    }

    template <class Enum>
    Enum choice(Enum last) {
        return static_cast<Enum>(in_.below(static_cast<unsigned>(last) + 1));
    }

    Cursor in_;
    std::size_t parts_left_ = max_schema_parts;
};

}  // namespace

Buffer write_schema(const Catalog& catalog) {
    Buffer out;
    put_text(out, catalog.options().name);
    put_number(out, catalog.options().tick_rate);
    put_number(out, catalog.shared_classes);
    for (std::size_t i = 0; i < catalog.shared_classes; ++i) put_class(out, catalog.classes[i]);
    put_number(out, catalog.rpcs.size() + catalog.events.size());
    for (const Messages* messages : {&catalog.rpcs, &catalog.events}) {
        for (const MessageLayout& message : *messages) {
            put_number(out, messages == &catalog.events ? 1 : 0);
            put_format(out, message.format());
        }
    }
    put_number(out, catalog.description.levels.size());
    for (const LevelInfo& level : catalog.description.levels) {
        put_text(out, level.name);
        put_number(out, level.actors.size());
        for (const PlacedInfo& placed : level.actors) put_text(out, placed.name);
    }
    return out;
}

std::optional<Schema> read_schema(Bytes bytes) { return SchemaReader(bytes).read(); }

Buffer Opening::write() const {
    Buffer out;
    put_signed(out, first_tick.number);
    put_number(out, static_cast<std::uint32_t>(player));
    put_number(out, data.size());
    for (const Data& each : data) {
        put_text(out, each.context);
        put_bytes(out, each.bytes);
    }
    return out;
}

std::optional<Opening> Opening::read(Bytes bytes) {
    Cursor in(bytes);
    Opening opening{Tick{in.signed_number()}, PlayerId{in.below()}};
    opening.data.resize(in.below(max_contexts + 1));
    for (Data& each : opening.data) {
        each.context = in.text(max_name_bytes);
        append(each.bytes, in.bytes());
    }
    const std::int64_t first = opening.first_tick.number;
    if (!in.done() || first < 0 || first > latest_first_tick) return std::nullopt;
    return opening;
}

}  // namespace ft::detail::replay
