#include "arena/game/rules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>

#include "arena/game/powers.hpp"

namespace arena {
namespace {

constexpr const char* built_in_name = "apps/arena/rules.toml";

constexpr std::array needed_tags{
    "Out.Dead",       "Out.Benched",   "Debuff.Burning",  "Debuff.Stunned", "Immune.Harm",
    "Immune.Debuff",  "State.Dashing", "State.Sprinting", "State.Hidden",   "State.Frenzied",
    "State.Peaceful", "Cue.Shot",      "Cue.Blast",       "Cue.Shockwave"};
constexpr std::array needed_attributes{
    "MaxHealth", "MaxMana",   "MaxStamina",    "Health",          "Mana",      "Stamina",
    "Damage",    "ShotRange", "FireballSpeed", "ShockwaveRadius", "DashSpeed", "DashTime",
    "DoorReach", "DoorTime",  "PickupTime",    "SentryTime"};
constexpr std::array needed_effects{"Wound",    "Scorch",   "Stun",  "Zap",     "Sprinting",
                                    "Exertion", "Recovery", "Heal",  "Refresh", "Frenzy",
                                    "Refill",   "Death",    "Bench", "Truce"};

bool same_name(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char c) { return std::tolower(c); };
    return std::ranges::equal(a, b, {}, lower, lower);
}

void check_names(ft::LoadedRules& loaded, const std::string& file) {
    const auto need = [&](const char* kind, const auto& rules, std::span<const char* const> names) {
        for (const char* name : names) {
            const auto is_it = [&](const auto& rule) { return same_name(rule.name.text, name); };
            if (std::ranges::any_of(rules, is_it)) continue;
            ft::Diagnostic& error = loaded.errors.emplace_back();
            error.where.file = std::make_shared<const std::string>(file);
            error.message = fmt::format("the arena needs the {} '{}'", kind, name);
        }
    };
    need("tag", loaded.rules.tags, needed_tags);
    need("attribute", loaded.rules.attributes, needed_attributes);
    need("effect", loaded.rules.effects, needed_effects);
    need("ability", loaded.rules.abilities, powers);
}

}  // namespace

std::string_view built_in_rules() {
    const std::array<std::pair<std::string_view, std::string_view>, 1> files{{
#include "embedded_files.inc"
    }};
    return files[0].second;
}

ft::LoadedRules load_rules(const std::optional<std::filesystem::path>& file) {
    ft::LoadedRules loaded =
        file ? ft::load_rules({*file}) : ft::load_rules_from_text(built_in_rules(), built_in_name);
    if (loaded.ok()) check_names(loaded, file ? file->string() : built_in_name);
    return loaded;
}

}  // namespace arena
