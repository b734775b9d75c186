#include "chronicle.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <span>
#include <string_view>
#include <utility>

namespace soak {
namespace {

std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
    return ft::Random(hash * 31 + more).next();
}

std::uint64_t hash_of(std::integral auto number) { return static_cast<std::uint64_t>(number); }
std::uint64_t hash_of(float number) { return hash_of(static_cast<std::int64_t>(number * 4096)); }
std::uint64_t hash_of(ft::Tick tick) { return hash_of(tick.number); }
std::uint64_t hash_of(ft::ActorId id) { return std::uint64_t{id.index} << 32 | id.generation; }
std::uint64_t hash_of(glm::vec2 it) { return mix(mix(0, hash_of(it.x)), hash_of(it.y)); }
std::uint64_t hash_of(glm::vec3 it) { return mix(hash_of(glm::vec2(it)), hash_of(it.z)); }
std::uint64_t hash_of(std::optional<int> number) { return hash_of(number.value_or(-1)); }
std::uint64_t hash_of(std::string_view bytes) { return std::hash<std::string_view>{}(bytes); }

std::uint64_t hash_of(const std::vector<std::uint8_t>& bytes) {
    return hash_of(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
}

std::uint64_t hash_of(const std::map<int, Token>& list, bool privy = true) {
    std::uint64_t hash = 0;
    for (const auto& [key, token] : list) {
        if (privy || key >= 0) hash = mix(mix(hash, hash_of(key)), token);
    }
    return hash;
}

const Digest& blank() {
    static const Digest digest;
    return digest;
}

}  // namespace

Digest::Digest(const Thing& thing, bool privy) {
    each_field([&](Field field, const char* /*name*/, auto member, const auto& /*quantiser*/) {
        hashes[field] = hash_of(thing.*member);
    });
    if (!privy) hashes[items] = hash_of(thing.items, false);
}

Fields Digest::differences(const Digest& from) const {
    Fields fields = 0;
    for (std::size_t i = 0; i < field_count; ++i)
        fields |= hashes[i] != from.hashes[i] ? bit(i) : 0;
    return fields;
}

std::string names(Fields fields) {
    std::string list;
    each_field([&](Field field, const char* name, auto /*member*/, const auto& /*quantiser*/) {
        if ((fields & bit(field)) != 0) list += fmt::format("{}{}", list.empty() ? "" : " ", name);
    });
    return list;
}

bool Chronicle::record(ft::Tick tick, const Sight& sight, const Digest& state) {
    was_member_ |= sight.member;
    const bool changed = entries_.empty() || newest().sight != sight || newest().state != state;
    if (changed) entries_.push_back({{tick, tick}, sight, state});
    entries_.back().ticks.last = tick;
    return changed;
}

std::vector<Ticks> Chronicle::ticks_shown(const Digest& copy, ft::Tick earliest,
                                          bool just_released) const {
    // A blob may travel alone, and a member's unpredicted fields travel outside the group.
    const Fields together = ~bit(blob) & (was_member_ ? schema_->predicted : all_fields);
    const Fields fit_to_hide = ~schema_->resetting | ~copy.differences(blank());
    std::vector<Ticks> shown;
    // A level's actor that only the group has brought forgets all its secrets as it leaves that.
    Fields hidden_since = placed_ && just_released && fit_to_hide == ~Fields{0} ? all_fields : 0;
    for (const auto& entry : std::views::reverse(entries_)) {
        if (entry.ticks.last < earliest) break;
        const Sight& sight = entry.sight;
        // A level's actor stays when its updates stop.
        hidden_since |= placed_ && !sight.wanted ? all_fields : ~sight.allowed;
        const Fields true_then = sight.allowed & ~copy.differences(entry.state);
        const Fields explained = true_then | (hidden_since & fit_to_hide);
        if ((sight.visible || placed_) && (together & ~explained) == 0)
            shown.push_back({std::max(entry.ticks.first, earliest), entry.ticks.last});
    }
    return shown;
}

Fields Chronicle::leaks(const Digest& copy, Fields fields) const {
    fields &= copy.differences(blank());
    for (auto entry = entries_.rbegin(); entry != entries_.rend() && fields != 0; ++entry) {
        if (entry->sight.visible) fields &= ~entry->sight.allowed | copy.differences(entry->state);
    }
    return fields;
}

std::string Chronicle::chart(const Digest& copy) const {
    std::string lines =
        fmt::format("\n  {}; not default: {}; kept when hidden: {}; unpredicted: {}",
                    placed_ ? "placed" : "spawned", names(copy.differences(blank())),
                    names(~schema_->resetting), names(~schema_->predicted));
    std::string last;
    for (const auto& [ticks, sight, state] :
         std::span(entries_).last(std::min<std::size_t>(entries_.size(), 200))) {
        constexpr std::array standings{"concealed", "visible", "relevant", "member"};
        const std::string line =
            fmt::format("{}; differs in: {}; hidden: {}",
                        standings.at(sight.visible + sight.wanted + sight.member),
                        names(copy.differences(state) & sight.allowed), names(~sight.allowed));
        if (std::exchange(last, line) != line)
            lines += fmt::format("\n  from {}: {}", ticks.first.number, line);
    }
    return lines;
}

}  // namespace soak
