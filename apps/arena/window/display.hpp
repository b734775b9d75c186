#pragma once

#include <SDL.h>

#include <functional>
#include <memory>

#include <foretick/core/error.hpp>
#include <foretick/core/time.hpp>

namespace arena {

/// Whether a window would be seen. A driver that `SDL_VIDEODRIVER` names always counts.
bool has_display();

/// The window, with Dear ImGui drawing into it. There is at most one.
class Display {
public:
    static ft::Result<std::unique_ptr<Display>> open();

    Display() = default;
    Display(const Display&) = delete;
    Display& operator=(const Display&) = delete;
    ~Display();

    /// If a frame is due, hands over the events that ImGui does not want, and shows what `draw`
    /// makes. It never waits. False once the window was closed, or Escape pressed.
    bool update(ft::Time now, const std::function<void(const SDL_Event&)>& hear,
                const std::function<void()>& draw);

private:
    ft::Result<> create();
    void begin_frame(ft::Duration since_last) const;
    void render() const;

    SDL_Window* window_ = nullptr;
    SDL_Renderer* renderer_ = nullptr;
    SDL_Texture* letters_ = nullptr;
    ft::Time last_frame_;
    ft::Time next_frame_;
};

/// Whether that key has just gone down.
inline bool is_press(const SDL_Event& event, SDL_Scancode key) {
    return event.type == SDL_KEYDOWN && event.key.repeat == 0 && event.key.keysym.scancode == key;
}

}  // namespace arena
