#include "data/replay/value_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/scalar.hpp"
#include "core/signature.hpp"
#include "data/replay/values.hpp"

namespace ft::detail::replay {
namespace {

constexpr std::size_t most_hex_bytes = 64;

std::string number_text(const Format& format, Cursor& in) {
    const Quantiser& quantiser = format.number;
    const Number number(quantiser, in);
    const void* value = number.memory.data();
    if (quantiser.kind == Quantiser::Kind::actor && !load<ActorId>(value)) return "none";
    // A multiple of a step, without the noise of multiplying.
    if (quantiser.kind == Quantiser::Kind::fixed && quantiser.scalar == Scalar::f64)
        return fmt::format("{:.14g}", load<double>(value));
    return to_text(format, value);
}

std::string run_text(const Format& format, Bytes bytes) {
    if (format.kind == Format::Kind::blob) return fmt::format("{} bytes", bytes.size());
    const bool text = format.kind == Format::Kind::text;
    const Bytes shown =
        bytes.first(std::min(bytes.size(), text ? longest_value_text : most_hex_bytes));
    const char* more = shown.size() < bytes.size() ? "..." : "";
    return text ? fmt::format("{:?}{}", as_text(shown), more)
                : fmt::format("{} {:02x}{}", format.codec, fmt::join(shown, ""), more);
}

void add_value(const Format& format, Cursor& in, std::string& out);

void add_members(const Format& format, Cursor& in, std::string& out) {
    out += '(';
    for (const Format& part : format.parts) {
        if (out.size() >= longest_value_text) {
            if (!out.ends_with("...")) out += ", ...";
            skip_value(part, in);
            continue;
        }
        out += fmt::format("{}{}: ", &part == format.parts.data() ? "" : ", ", part.name);
        add_value(part, in, out);
    }
    out += ')';
}

void add_items(const Format& format, Cursor& in, std::string& out) {
    out += '[';
    for (const char* gap = ""; const std::optional<Item> item = next_item(in); gap = ", ") {
        if (out.size() >= longest_value_text) {
            if (!out.ends_with("...")) out += ", ...";
            continue;
        }
        out += gap;
        if (format.kind == Format::Kind::keyed) out += fmt::format("{}: ", item->key);
        Cursor one(item->value);
        add_value(format.parts.front(), one, out);
        if (!one.done()) in.fail();
    }
    out += ']';
}

void add_value(const Format& format, Cursor& in, std::string& out) {
    switch (format.kind) {
        case Format::Kind::number: out += number_text(format, in); break;
        case Format::Kind::record: add_members(format, in, out); break;
        case Format::Kind::list:
        case Format::Kind::optional:
        case Format::Kind::keyed: add_items(format, in, out); break;
        case Format::Kind::text:
        case Format::Kind::blob:
        case Format::Kind::custom: out += run_text(format, in.bytes());
    }
}

}  // namespace

std::optional<std::string> value_text(const Format& format, Bytes value) {
    Cursor in(value);
    std::string text;
    add_value(format, in, text);
    return in.done() ? std::optional(std::move(text)) : std::nullopt;
}

}  // namespace ft::detail::replay
