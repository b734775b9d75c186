#include "core/signature.hpp"

#include <fmt/format.h>

#include <array>
#include <map>
#include <set>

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

}  // namespace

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

std::uint32_t hash_text(std::string_view text) {
    std::uint32_t hash = 0x811c9dc5;
    for (const char letter : text) hash = (hash ^ static_cast<std::uint8_t>(letter)) * 0x01000193;
    return hash;
}

}  // namespace ft::detail
