#include <fmt/format.h>

#include "abilities/runtime.hpp"
#include "abilities/tags.hpp"
#include "abilities/wire.hpp"
#include "data/replay/value_text.hpp"
#include "data/replay/values.hpp"

namespace ft::detail::replay {
namespace {

using namespace abilities;

constexpr std::string_view rules_context = "the abilities in C++";

std::string times(std::int32_t count) { return count == 1 ? "" : fmt::format(" x{}", count); }

std::string item_text(const Rulebook& book, std::int64_t key, const AttributeState& it) {
    return fmt::format("{}: {:g}{}", book.attributes.names[static_cast<Id>(key)], it.current,
                       it.current == it.base ? "" : fmt::format(" (base {:g})", it.base));
}

std::string item_text(const Rulebook& book, std::int64_t key, const HeldTag& it) {
    return fmt::format("{}{}", book.tags.names[tag_in(key)], times(it.count));
}

std::string item_text(const Rulebook& book, std::int64_t /*key*/, const EffectState& it) {
    return fmt::format("{}{}{}", book.effects.names[it.rule], times(it.stacks),
                       it.end == no_tick ? "" : fmt::format(" until tick {}", it.end.number));
}

std::string item_text(const Rulebook& book, std::int64_t /*key*/, const GrantState& it) {
    return fmt::format("{}{}", book.abilities.names[it.rule],
                       it.level == 1 ? "" : fmt::format(" at level {:g}", it.level));
}

std::string item_text(const Rulebook& book, std::int64_t /*key*/, const RunState& it) {
    return fmt::format("{} since tick {}", book.abilities.names[it.rule], it.began.number);
}

std::string item_text(const Rulebook& book, std::int64_t key, const CooldownState& it) {
    return fmt::format("{} until tick {}", book.cooldowns[static_cast<Id>(key)], it.full.number);
}

std::string item_text(const Rulebook& book, std::int64_t /*key*/, const CueState& it) {
    return std::string(book.tags.names[it.tag]);
}

std::string item_text(const Rulebook& book, std::int64_t /*key*/, const MontageState& it) {
    if (it.serial == 0) return "none";
    return fmt::format("{} since tick {}", book.montages.names[it.rule], it.since.number);
}

template <class State>
std::optional<std::string> one_text(const Rulebook& book, const Format& format, const Item& item) {
    const Codec<State> coding = codec<State>();
    if (format.codec != coding.name) return std::nullopt;
    BitReader in(Cursor(item.value).bytes());
    State state;
    coding.read(state, in);
    if (!in.ok()) return std::nullopt;
    return item_text(book, item.key, state).substr(0, longest_value_text);
}

template <class State>
std::optional<std::string> list_text(const Rulebook& book, const Format& format, Bytes value) {
    if (format.kind != Format::Kind::keyed) return std::nullopt;
    std::string all;
    Cursor in(value);
    while (const std::optional<Item> item = next_item(in)) {
        if (all.size() >= longest_value_text) return fmt::format("[{}, ...]", all);
        const std::optional<std::string> one = one_text<State>(book, format.parts.front(), *item);
        if (!one) return std::nullopt;
        all.append(all.empty() ? "" : ", ").append(*one);
    }
    return fmt::format("[{}]", all);
}

}  // namespace

AbilityText::AbilityText(const Opening& opening) {
    const auto rules = std::ranges::find(opening.data, rules_context, &Opening::Data::context);
    if (rules == opening.data.end()) return;
    runtime_ = std::make_shared<Runtime>();
    BitReader in(rules->bytes);
    read_join_data(*runtime_, in);
    if (!in.ok()) runtime_.reset();
}

std::optional<std::string> AbilityText::of(const FieldSchema& field, Bytes value) const {
    if (!runtime_) return std::nullopt;
    const Rulebook& book = runtime_->book;
    const Format& format = field.format;
    const std::string& name = format.name;
    if (name == "attributes") return list_text<AttributeState>(book, format, value);
    if (name == "tags") return list_text<HeldTag>(book, format, value);
    if (name == "effects") return list_text<EffectState>(book, format, value);
    if (name == "grants") return list_text<GrantState>(book, format, value);
    if (name == "runs") return list_text<RunState>(book, format, value);
    if (name == "cooldowns") return list_text<CooldownState>(book, format, value);
    if (name == "cues") return list_text<CueState>(book, format, value);
    if (name == "montage") return one_text<MontageState>(book, format, {.value = value});
    return std::nullopt;
}

}  // namespace ft::detail::replay
