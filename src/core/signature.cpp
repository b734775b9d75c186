#include "core/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/scalar.hpp"
#include "foretick/core/bits.hpp"
#include "foretick/core/ids.hpp"

namespace ft::detail {
namespace {

std::string number_signature(const Quantiser& number) {
    constexpr std::array kinds{"integer", "fixed", "angle", "real", "rotation", "tick", "actor"};
    constexpr std::array scalars{"bool", "i8",  "u8",  "i16", "u16", "i32",
                                 "u32",  "i64", "u64", "f32", "f64"};
    return fmt::format("{} {} {}+{}*{}", kinds.at(static_cast<std::size_t>(number.kind)),
                       scalars.at(static_cast<std::size_t>(number.scalar)), number.low, number.top,
                       number.step);
}

constexpr std::size_t longest_text = 200;

std::string scalar_text(Scalar scalar, const void* value) {
    if (scalar == Scalar::f32) return fmt::to_string(load<float>(value));
    if (scalar == Scalar::f64) return fmt::to_string(load<double>(value));
    const std::uint64_t bits = load_integer(scalar, value);
    if (scalar == Scalar::boolean) return bits != 0 ? "true" : "false";
    return is_signed(scalar) ? fmt::to_string(static_cast<std::int64_t>(bits))
                             : fmt::to_string(bits);
}

std::string number_text(const Quantiser& number, const void* value) {
    const auto part = [&](std::size_t i) {
        return scalar_text(number.scalar, offset_by(value, number.parts[i]));
    };
    switch (number.kind) {
        case Quantiser::Kind::rotation:
            return fmt::format("(x: {}, y: {}, z: {}, w: {})", part(0), part(1), part(2), part(3));
        case Quantiser::Kind::actor:
            return fmt::format("actor {}.{}", load<ActorId>(value).index,
                               load<ActorId>(value).generation);
        case Quantiser::Kind::tick: return scalar_text(Scalar::i64, value);
        default: return part(0);
    }
}

std::string codec_text(const Format& format, const void* value) {
    BitWriter out;
    format.write(value, out);
    const Bytes shown = out.bytes().first(std::min(out.bytes().size(), longest_text));
    return fmt::format("{} {:02x}", format.codec, fmt::join(shown, ""));
}

}  // namespace

std::string to_text(const Format& format, const void* value) {
    std::string items;
    const auto add = [&](const std::string& label, const Format& part, const void* item) {
        if (items.size() < longest_text)
            items += (items.empty() ? "" : ", ") + label + to_text(part, item);
    };
    switch (format.kind) {
        case Format::Kind::number: return number_text(format.number, value);
        case Format::Kind::blob: return fmt::format("{} bytes", format.container.size(value));
        case Format::Kind::custom:
            return format.show ? format.show(value) : codec_text(format, value);
        case Format::Kind::text: {
            const std::string_view text(static_cast<const char*>(format.container.data(value)),
                                        format.container.size(value));
            return fmt::format("{:?}", text.substr(0, longest_text));
        }
        case Format::Kind::record:
            for (const Format& part : format.parts)
                add(part.name + ": ", part, offset_by(value, part.offset));
            return "(" + items + ")";
        default:
            format.container.each(value, [&](std::int64_t key, const void* item) {
                add(format.kind == Format::Kind::keyed ? fmt::format("{}: ", key) : "",
                    format.parts.front(), item);
            });
            return "[" + items + "]";
    }
}

std::string signature(const Format& format) {
    if (format.kind == Format::Kind::number) return number_signature(format.number);
    constexpr std::array kinds{"", "record", "text", "blob", "list", "optional", "keyed", "codec"};
    std::string text = fmt::format("{} {}{}(", kinds.at(static_cast<std::size_t>(format.kind)),
                                   format.limit, format.codec);
    for (const Format& part : format.parts) text += part.name + ":" + signature(part) + ";";
    return text + ")";
}

std::string find_mistake(const Format& format) {
    if (!format.mistake.empty()) return ": " + format.mistake;
    std::set<std::string_view> names;
    std::map<std::size_t, std::string> members;
    for (const Format& part : format.parts) {
        const bool named = format.kind == Format::Kind::record;
        if (named && part.name.empty()) return ": a field has no name";
        const std::string path = named ? "." + part.name : "";
        if (!names.insert(part.name).second) return path + ": two fields have this name";
        if (const auto [first, is_new] = members.emplace(part.offset, part.name); !is_new)
            return path + ": its member is described already, as " + first->second;
        if (const std::string mistake = find_mistake(part); !mistake.empty()) return path + mistake;
    }
    return {};
}

Result<std::string> struct_layout(const Format& format) {
    std::string mistake = find_mistake(format);
    if (!mistake.empty()) return failure(ErrorCode::bad_description, std::move(mistake));
    return signature(format);
}

std::uint32_t hash_text(std::string_view text) {
    std::uint32_t hash = 0x811c9dc5;
    for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x01000193;
    return hash;
}

}  // namespace ft::detail
