#include "arena/window/replay_window.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <foretick/platform/panels.hpp>

#include "arena/window/hud.hpp"
#include "arena/window/scene.hpp"
#include "arena/window/widgets.hpp"

namespace arena {
namespace {

constexpr std::array speeds{0.25, 0.5, 1.0, 2.0, 4.0, 8.0};
constexpr std::chrono::seconds skip{5};

/// Nobody's, unless a client made the recording.
ft::ActorId recorded_hero(const ft::World& world) {
    for (const ft::Actor hero : world.actors<Hero>()) {
        if (hero.owned_here()) return hero.id();
    }
    return {};
}

void draw_facts(const ft::ReplayInfo& info) {
    heading("REPLAY");
    figure("Recorded by", info.player == ft::PlayerId::none ? "the server" : "a client");
    figure("Ticks", std::to_string(info.ticks));
    figure("Size", fmt::format("{:.1f} kB", static_cast<double>(info.bytes) / 1000));
    heading("KEYS");
    figure("Play or pause", "Space");
    figure("5 s back or on", "Left, Right");
    figure("Faster or slower", "Up, Down");
    figure("To the start", "Home");
}

}  // namespace

ReplayWindow::ReplayWindow(std::unique_ptr<Display> display, ft::Replay& replay)
    : display_(std::move(display)), replay_(replay) {
    replay_.world().set_context(sparks_);
}

bool ReplayWindow::update(ft::Time now) {
    return display_->update(
        now, [this](const SDL_Event& event) { hear(event); }, [this] { draw(); });
}

void ReplayWindow::hear(const SDL_Event& event) {
    const ft::World& world = replay_.world();
    const auto change_speed = [&](double by) {
        replay_.set_speed(std::clamp(replay_.speed() * by, speeds.front(), speeds.back()));
    };
    inspecting_ = inspecting_ != is_press(event, SDL_SCANCODE_TAB);
    if (is_press(event, SDL_SCANCODE_SPACE)) play_or_pause();
    if (is_press(event, SDL_SCANCODE_UP)) change_speed(2);
    if (is_press(event, SDL_SCANCODE_DOWN)) change_speed(0.5);
    if (is_press(event, SDL_SCANCODE_LEFT)) replay_.seek(world.tick() - world.ticks(skip));
    if (is_press(event, SDL_SCANCODE_RIGHT)) replay_.seek(world.tick() + world.ticks(skip));
    if (is_press(event, SDL_SCANCODE_HOME)) replay_.seek(replay_.info().first_tick);
}

void ReplayWindow::play_or_pause() {
    if (!replay_.paused() && !replay_.finished()) return replay_.pause();
    if (replay_.finished()) replay_.seek(replay_.info().first_tick);
    replay_.play();
}

void ReplayWindow::draw() {
    // First, because a seek ends the actors that a view has given out.
    const Point field = Layout::field();
    fixed_window("playback", {0, field.y}, {field.x, Layout::bar_height}, [this] { draw_bar(); });
    const Frame frame{replay_.world(), replay_.view(), recorded_hero(replay_.world())};
    draw_scene(frame, sparks_);
    draw_match_state(frame);
    side_panel(frame, "Tab inspects", [this] { draw_facts(replay_.info()); });
    if (!inspecting_) return;
    ImGui::SetNextWindowSize({620, 520}, ImGuiCond_FirstUseEver);
    if (ImGui::Begin("Actors", &inspecting_)) ft::panels::actors(replay_.world());
    ImGui::End();
}

void ReplayWindow::draw_bar() {
    const ft::ReplayInfo& info = replay_.info();
    const auto played = static_cast<double>(replay_.world().tick() - info.first_tick);
    const auto whole = static_cast<double>(std::max<std::int64_t>(1, info.ticks - 1));
    if (double share = played / whole; track("time", share) && share != played / whole)
        replay_.seek(info.first_tick + std::llround(share * whole));
    ImGui::Dummy({1, 6});
    const bool still = replay_.paused() || replay_.finished();
    if (ImGui::Button(still ? "Play###play" : "Pause###play", {84, 30})) play_or_pause();
    for (const double speed : speeds) {
        ImGui::SameLine();
        ImGui::PushStyleColor(ImGuiCol_Button,
                              speed == replay_.speed() ? colour::edge : colour::well);
        if (ImGui::Button(fmt::format("{:g}x", speed).c_str(), {52, 30})) replay_.set_speed(speed);
        ImGui::PopStyleColor();
    }
    ImGui::SameLine(0, 20);
    const std::string time =
        fmt::format("{} / {}     tick {}", minutes_and_seconds(played / info.tick_rate),
                    minutes_and_seconds(info.seconds()), replay_.world().tick().number);
    ImGui::TextUnformatted(time.c_str());
}

}  // namespace arena
