#include "abilities/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "foretick/abilities/name.hpp"

namespace ft {
namespace detail::abilities {
namespace {

/// For the letters that UTF-8 writes in two bytes.
unsigned lower_letter(unsigned code) {
    const auto within = [code](unsigned low, unsigned high) { return code >= low && code <= high; };
    if ((within(0xc0, 0xde) && code != 0xd7) || within(0x391, 0x3ab) || within(0x410, 0x42f))
        return code + 0x20;
    if (within(0x400, 0x40f)) return code + 0x50;
    if (within(0x100, 0x12f) || within(0x132, 0x137) || within(0x14a, 0x177) ||
        within(0x460, 0x481) || within(0x48a, 0x4bf))
        return code | 1;
    if (within(0x139, 0x148) || within(0x179, 0x17e)) return code + code % 2;
    if (within(0x388, 0x38a)) return code + 0x25;
    if (within(0x38e, 0x38f)) return code + 0x3f;
    switch (code) {
        case 0x178: return 0xff;
        case 0x386: return 0x3ac;
        case 0x38c: return 0x3cc;
        case 0x3c2: return 0x3c3;
        default: return code;
    }
}

void each_folded_byte(std::string_view name, const auto& take) {
    for (std::size_t i = 0; i < name.size(); ++i) {
        const unsigned byte = static_cast<std::uint8_t>(name[i]);
        const unsigned next = i + 1 < name.size() ? static_cast<std::uint8_t>(name[i + 1]) : 0;
        if (byte >> 5 != 6 || next >> 6 != 2) {
            take(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
            continue;
        }
        const unsigned lower = lower_letter((byte & 31) << 6 | (next & 63));
        take(0xc0 | lower >> 6);
        take(0x80 | (lower & 63));
        ++i;
    }
}

std::string escaped(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        const auto byte = static_cast<std::uint8_t>(letter);
        safe += byte < ' ' || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string{letter};
    }
    return safe;
}

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t edits_between(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> last(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(last);
        last.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t replace = last[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            row[j] = std::min({last[j] + 1, row[j - 1] + 1, replace});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::string fold_case(std::string_view name) {
    std::string folded;
    each_folded_byte(name, [&](unsigned byte) { folded += static_cast<char>(byte); });
    return folded;
}

std::uint32_t hash_name(std::string_view name) {
    std::uint32_t hash = 0x811c9dc5;
    each_folded_byte(name, [&](unsigned byte) { hash = (hash ^ byte) * 0x01000193; });
    return hash;
}

bool same_name(std::string_view a, std::string_view b) {
    return a.size() == b.size() && (a == b || fold_case(a) == fold_case(b));
}

std::string in_quotes(std::string_view name) {
    if (name.size() <= max_name_bytes) return fmt::format("'{}'", escaped(name));
    std::size_t cut = 60;
    while (cut > 0 && static_cast<std::uint8_t>(name[cut]) >> 6 == 2) --cut;
    return fmt::format("'{}...'", escaped(name.substr(0, cut)));
}

std::string suggestion(std::string_view name, std::span<const std::string> known) {
    if (name.size() > max_name_bytes) return {};
    const std::string wanted = fold_case(name);
    const std::string* nearest = nullptr;
    std::size_t fewest = std::max<std::size_t>(2, wanted.size() / 2) + 1;
    for (const std::string& candidate : known) {
        const std::string folded = fold_case(candidate);
        const bool lacks_only_its_set = folded.ends_with("." + wanted);
        const auto [shorter, longer] = std::minmax({folded.size(), wanted.size()});
        if (!lacks_only_its_set && longer - shorter >= fewest) continue;
        const std::size_t edits = lacks_only_its_set ? 1 : edits_between(wanted, folded);
        if (edits >= fewest || candidate.empty()) continue;
        fewest = edits;
        nearest = &candidate;
    }
    return nearest != nullptr ? "; did you mean " + in_quotes(*nearest) + "?" : "";
}

template <class Number>
Number BasicNameTable<Number>::add(std::string_view name) {
    const auto [entry, is_new] = ids_.emplace(name, static_cast<Number>(names_.size()));
    if (is_new) names_.emplace_back(name);
    return entry->second;
}

template <class Number>
void BasicNameTable<Number>::alias(std::string_view name, Number id) {
    ids_[std::string(name)] = id;
}

template <class Number>
std::optional<Number> BasicNameTable<Number>::find(std::string_view name) const {
    const auto found = ids_.find(name);
    return found != ids_.end() ? std::optional(found->second) : std::nullopt;
}

template <class Number>
std::string_view BasicNameTable<Number>::operator[](std::uint32_t id) const {
    return id < names_.size() ? names_[id] : std::string_view{};
}

template class BasicNameTable<Id>;
template class BasicNameTable<std::uint32_t>;

}  // namespace detail::abilities

std::string Diagnostic::text() const {
    std::string place = where.file ? *where.file + ":" : "";
    if (where.line != 0) place += fmt::format("{}:", where.line);
    if (!place.empty()) place += ' ';
    return detail::abilities::escaped(place + (warning ? "warning: " : "error: ") + message);
}

}  // namespace ft
