#include "arena/window/hud.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "arena/window/controls.hpp"

namespace arena {
namespace {

constexpr double bars_width = 220;
constexpr double slot_width = 76;
constexpr double slot_radius = 23;

void draw_bars(const Pen& pen, const ft::AbilitySystem& hero) {
    double top = 6;
    for (const auto& [name, tint] :
         {std::pair{"Health", colour::health}, {"Mana", colour::mana}, {"Stamina", colour::gold}}) {
        const double value = hero.attribute(name);
        pen.text({0, top + 9}, name, colour::dim, Font::small, 0);
        pen.bar({56, top + 4}, {bars_width - 34, top + 15},
                value / hero.attribute(fmt::format("Max{}", name)), tint);
        pen.text({bars_width, top + 9}, fmt::format("{:.0f}", std::ceil(value)), colour::text,
                 Font::bold, 1);
        top += 25;
    }
}

void draw_slot(const Pen& pen, const ft::AbilitySystem& hero, const Binding& binding) {
    const ft::Cooldown cooldown = hero.cooldown(binding.power);
    const bool active = hero.active(binding.power);
    const bool in_reach = binding.key != SDL_SCANCODE_F || door_near(hero.actor());
    const bool ready = in_reach && hero.can_activate(binding.power) == ft::Verdict::accepted;
    const ImU32 tint = ready || active ? binding.colour : mix(colour::well, binding.colour, 0.35);
    if (active) pen.glow({0, 0}, 2.2 * slot_radius, tint);
    pen.disc({0, 0}, slot_radius, colour::well);
    draw_icon(pen.at({0, 0}, 12), binding.power, tint);
    const double left = ft::to_seconds(cooldown.next_charge);
    const double done = left > 0 ? 1 - left / std::max(left, ft::to_seconds(cooldown.length)) : 1;
    if (cooldown.charges == 0) pen.pie({0, 0}, slot_radius, done, 1, fade(colour::night, 0.7));
    pen.arc({0, 0}, slot_radius, 0, done, left > 0 ? binding.colour : tint, 2);
    if (cooldown.charges == 0)
        pen.text({0, 0}, fmt::format("{:.1f}", left), colour::text, Font::bold);
    if (cooldown.charges > 1)
        pen.text({slot_radius + 5, -slot_radius + 5}, std::to_string(cooldown.charges), tint,
                 Font::bold);
    pen.text({0, slot_radius + 10}, binding.label(), colour::text, Font::bold);
    pen.text({0, slot_radius + 26}, binding.power, colour::dim, Font::small);
}

/// Those that end by themselves, which leaves out the permanent ones such as Recovery.
void draw_effects(const Pen& pen, const ft::AbilitySystem& hero) {
    const std::vector<ft::ActiveEffect> bad = hero.effects({.tags = {.any = {"Debuff", "Out"}}});
    double left = 0;
    for (const ft::ActiveEffect& effect : hero.effects()) {
        if (!effect.time_left) continue;
        const bool hurts = std::ranges::count(bad, effect.handle, &ft::ActiveEffect::handle) > 0;
        const ImU32 tint = hurts ? colour::danger : colour::you;
        const double share = ft::to_seconds(*effect.time_left) / ft::to_seconds(*effect.duration);
        const std::string stacks = effect.stacks > 1 ? fmt::format(" x{}", effect.stacks) : "";
        pen.box({left, -28}, {left + 104, 0}, fade(colour::night, 0.85), 14);
        pen.frame({left, -28}, {left + 104, 0}, fade(tint, 0.6), 14);
        pen.pie({left + 15, -14}, 8, 1 - std::min(share, 1.0), 1, tint);
        pen.text({left + 30, -14}, fmt::format("{}{}", effect.name, stacks), colour::text,
                 Font::bold, 0);
        left += 110;
    }
    if (hero.has_tag("State.Peaceful"))
        pen.text({left + 4, -14}, "Bots leave you alone until you attack", colour::dim, Font::body,
                 0);
}

std::string result_of(const ft::World& world) {
    const std::vector<ft::Actor> rows = ranking(world);
    const auto kills = [&](std::size_t row) { return rows[row].get<Contender>().kills; };
    if (rows.empty() || (rows.size() > 1 && kills(0) == kills(1))) return "A draw";
    return rows.front().get<Contender>().name + " wins";
}

}  // namespace

void draw_hud(const Frame& frame) {
    const ft::AbilitySystem hero = ft::abilities(frame.world.find(frame.me));
    if (!hero) return;
    const double width = bars_width + 20 + slot_width * bindings.size();
    const Pen pen = Pen().in_pixels({(Layout::field().x - width) / 2, Layout::field().y});
    draw_bars(pen, hero);
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const double x = bars_width + 30 + slot_width * (static_cast<double>(i) + 0.5);
        draw_slot(pen.at({x, 4 + slot_radius}), hero, bindings[i]);
    }
    draw_effects(Layout::floor_pen().in_pixels({0.3 - half_floor.x, half_floor.y - 0.3}), hero);
    if (hero.has_tag("Out.Dead") && stage_of(frame.world) == Stage::playing)
        draw_banner("Defeated", "You are back in a moment");
}

void draw_match_state(const Frame& frame) {
    const Stage stage = stage_of(frame.world);
    if (stage == Stage::waiting)
        return draw_banner("Joining", "The match starts when all are there");
    if (stage == Stage::over)
        return draw_banner(result_of(frame.world), "Escape closes the window");
    const double left = frame.seconds_until(*frame.world.game_state().get<Match>().ends_at);
    Layout::floor_pen().text({0, 0.8 - half_floor.y}, minutes_and_seconds(std::ceil(left)),
                             fade(colour::text, 0.6), Font::title);
}

void draw_scoreboard(const Frame& frame) {
    const ft::Actor mine = contender_of(frame.world.find(frame.me));
    const double width = ImGui::GetContentRegionAvail().x;
    for (const ft::Actor row : ranking(frame.world)) {
        const Contender& it = row.get<Contender>();
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const Pen pen = Pen(*ImGui::GetWindowDrawList()).at({corner.x, corner.y + 9});
        const bool me = row == mine;
        pen.disc({5, 0}, 4.5, me ? colour::you : colour::of_seat(it.seat));
        pen.text({18, 0}, it.name, colour::text, me ? Font::bold : Font::body, 0);
        pen.box({width - 76, -9}, {width, 9}, colour::panel);  // Over the end of a long name.
        pen.text({width - 44, 0}, std::to_string(it.kills), colour::text, Font::bold, 1);
        pen.text({width, 0}, std::to_string(it.deaths), colour::dim, Font::body, 1);
        ImGui::Dummy({1, 16});
    }
}

void draw_banner(std::string_view title, std::string_view detail) {
    const Pen pen = Layout::floor_pen().in_pixels({0, -0.45 * half_floor.y});
    pen.box({-230, -40}, {230, 40}, fade(colour::night, 0.85), 10);
    pen.text({0, -12}, title, colour::text, Font::title);
    pen.text({0, 19}, detail, colour::dim);
}

std::string minutes_and_seconds(double seconds) {
    const auto whole = static_cast<std::int64_t>(std::max(0.0, seconds));
    return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

}  // namespace arena
