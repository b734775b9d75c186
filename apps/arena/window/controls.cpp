#include "arena/window/controls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace arena {
namespace {

float axis(SDL_Scancode less, SDL_Scancode more) {
    if (ImGui::GetIO().WantTextInput) return 0;
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    return static_cast<float>(keys[more] - keys[less]);
}

/// Whether the event moves that key or button down, or up.
std::optional<bool> change_of(const Binding& binding, const SDL_Event& event) {
    const bool key = (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) &&
                     binding.button == 0 && event.key.keysym.scancode == binding.key &&
                     event.key.repeat == 0;
    const bool button = (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) &&
                        event.button.button == binding.button;
    if (!key && !button) return std::nullopt;
    return event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN;
}

}  // namespace

std::string Binding::label() const {
    if (button != 0) return button == SDL_BUTTON_LEFT ? "LMB" : "RMB";
    if (key == SDL_SCANCODE_LSHIFT) return "Shift";
    return SDL_GetKeyName(SDL_GetKeyFromScancode(key));
}

void Controls::hear(const SDL_Event& event) {
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const std::optional<bool> down = change_of(bindings[i], event);
        if (!down) continue;
        Button& button = buttons_[i];
        button.held = *down;
        (*down ? button.pressed : button.released) = true;
    }
}

void Controls::press(std::size_t binding, ft::Actor hero) {
    const char* power = bindings[binding].power;
    std::optional<ft::Prediction>& last = buttons_[binding].last;
    if (ft::abilities(hero).can_activate(power) != ft::Verdict::accepted) return;
    if (waits_for_answers && last && !last->verdict()) return;
    last = ft::abilities(hero).press(power);
    last->on_rejected([&sparks = sparks_, power](ft::Verdict why) {
        sparks.announce(fmt::format("Your {} was rejected: {}", power, ft::to_string(why)),
                        colour::danger);
    });
}

void Controls::aim(const Frame& frame) {
    const ft::Actor hero = frame.view.find(frame.me);
    const ImGuiIO& io = ImGui::GetIO();
    if (!hero || io.WantCaptureMouse) return;
    const Pen pen = Layout::floor_pen();
    const Point target = pen.place_of({io.MousePos.x, io.MousePos.y});
    const Point way = target - frame.place_of(hero);
    aim_ = static_cast<float>(std::atan2(way.y, way.x));
    pen.ring(target, 0.3, fade(colour::you, 0.8), 1.5F);
}

Input Controls::sample(ft::Actor hero) {
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        Button& button = buttons_[i];
        const Style style = bindings[i].style;
        if (std::exchange(button.pressed, false) || (button.held && style == Style::repeats))
            press(i, hero);
        if (std::exchange(button.released, false) && !button.held && style == Style::lasts)
            ft::abilities(hero).release(bindings[i].power);
    }
    const float x =
        axis(SDL_SCANCODE_A, SDL_SCANCODE_D) + axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT);
    const float y = axis(SDL_SCANCODE_W, SDL_SCANCODE_S) + axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN);
    return {.move = {std::clamp(x, -1.0F, 1.0F), std::clamp(y, -1.0F, 1.0F)}, .aim = aim_};
}

}  // namespace arena
