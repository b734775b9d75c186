#include <array>

#include "foretick/abilities/abilities.hpp"
#include "foretick/platform/panels.hpp"
#include "foretick/session/server.hpp"
#include "foretick/world/field_text.hpp"
#include "platform/panels/widgets.hpp"

namespace ft::panels {

using namespace widgets;

namespace {

std::string_view role_name(Role role) {
    constexpr std::array names{"none", "dumb proxy", "simulated proxy", "autonomous proxy",
                               "authority"};
    return names.at(static_cast<std::size_t>(role));
}

std::string title_of(const Actor& actor) {
    return fmt::format("{} {}.{}", actor.class_name(), actor.id().index, actor.id().generation);
}

std::string player_name(PlayerId player) {
    if (player == PlayerId::none) return "nobody";
    return fmt::format("player {}", static_cast<unsigned>(player));
}

std::string seconds_text(Duration time) { return fmt::format("{:.1f} s", to_seconds(time)); }

void property(std::string_view label, std::string_view value) {
    text(fmt::format("{:12}", label), colour::grey);
    ImGui::SameLine(ImGui::GetFontSize() * 7);
    wrapped_text(value);
}

/// A table under a heading that folds. Nothing if there are no items.
void section(const char* title, std::initializer_list<Column> columns, const auto& items,
             const auto& row) {
    if (items.empty() || !ImGui::CollapsingHeader(title, ImGuiTreeNodeFlags_DefaultOpen)) return;
    ImGui::PushID(title);
    if (begin_table("rows", columns)) {
        for (const auto& item : items) row(item);
        ImGui::EndTable();
    }
    ImGui::PopID();
}

void identity(const Actor& actor) {
    text(title_of(actor), colour::blue);
    property("Role", role_name(actor.role()));
    property("Remote role", role_name(actor.remote_role()));
    property("Owner", player_name(actor.owner()) + (actor.owned_here() ? ", here" : ""));
    if (const Actor owner = actor.owning_actor()) property("Through", title_of(owner));
    if (const Actor parent = actor.parent()) property("Parent", title_of(parent));
    property("Tick", fmt::to_string(actor.tick().number));
}

void attribute_row(const AbilitySystem& system, std::string_view name) {
    const double base = system.base(name);
    const double current = system.attribute(name);
    const ImU32 changed = current > base ? colour::green : colour::red;
    cell(name);
    number_cell(fmt::format("{:.6g}", base));
    number_cell(fmt::format("{:.6g}", current), current == base ? 0 : changed);
}

void effect_row(const ActiveEffect& effect) {
    cell(std::string(effect.name) + (effect.on ? "" : " (off)"), effect.on ? 0 : colour::grey);
    number_cell(fmt::format("x{}", effect.stacks));
    number_cell(effect.time_left ? seconds_text(*effect.time_left) : "endless");
}

void ability_row(const AbilitySystem& system, const GrantedAbility& ability) {
    const Duration wait = system.cooldown(ability.name).left;
    cell(ability.name);
    number_cell(fmt::format("{:.6g}", ability.level));
    if (system.active(ability.name)) return number_cell("running", colour::green);
    number_cell(wait > Duration{} ? "in " + seconds_text(wait) : "ready",
                wait > Duration{} ? colour::amber : 0);
}

void ability_system(const AbilitySystem& system) {
    section("Tags", {{"Tag"}, {"Count", 5}}, system.tags(), [&](std::string_view tag) {
        cell(tag);
        number_cell(fmt::to_string(system.tag_count(tag)));
    });
    section("Attributes", {{"Attribute"}, {"Base", 5}, {"Current", 5}}, system.attributes(),
            [&](std::string_view name) { attribute_row(system, name); });
    section("Effects", {{"Effect"}, {"Stacks", 5}, {"Time left", 5}}, system.effects(), effect_row);
    section("Abilities", {{"Ability"}, {"Level", 5}, {"State", 5}}, system.granted(),
            [&](const GrantedAbility& ability) { ability_row(system, ability); });
}

void viewers(const Actor& actor, const Server& server) {
    section("Players", {{"Player", 5.5F}, {"Has it?"}}, server.world().players(),
            [&](Player player) {
                const Presence presence = server.presence(player, actor);
                cell(player_name(player.id()));
                cell(presence.message(), presence.present ? colour::green : colour::amber);
            });
}

void inspect(const Actor& actor, const Server* server) {
    if (!actor) return text("No actor.", colour::grey);
    identity(actor);
    if (server != nullptr) viewers(actor, *server);
    if (const AbilitySystem system = abilities(actor)) ability_system(system);
    section("Fields", {{"Field", 11}, {"Value"}}, fields_as_text(actor),
            [](const FieldText& field) {
                cell(field.name, colour::grey);
                cell(field.value);
            });
}

}  // namespace

void actor(const Actor& actor) { inspect(actor, nullptr); }
void actor(const Actor& actor, const Server& server) { inspect(actor, &server); }

}  // namespace ft::panels
