#pragma once

#include <SDL.h>

#include <array>
#include <string>

#include "arena/window/frame.hpp"
#include "arena/window/sparks.hpp"

namespace arena {

/// What an ability does while its key is held.
enum class Style : std::uint8_t { once, repeats, lasts };

/// A key is a place on the keyboard, whatever its layout. A binding has that or a mouse button.
struct Binding {
    const char* power;
    ImU32 colour;
    SDL_Scancode key = SDL_SCANCODE_UNKNOWN;
    Style style = Style::once;
    int button = 0;

    [[nodiscard]] std::string label() const;
};

inline constexpr std::array<Binding, powers.size()> bindings{
    {{"Shot", colour::you, SDL_SCANCODE_UNKNOWN, Style::repeats, SDL_BUTTON_LEFT},
     {"Fireball", colour::fire, SDL_SCANCODE_UNKNOWN, Style::repeats, SDL_BUTTON_RIGHT},
     {"Dash", colour::mana, SDL_SCANCODE_SPACE},
     {"Sprint", colour::health, SDL_SCANCODE_LSHIFT, Style::lasts},
     {"Shockwave", colour::gold, SDL_SCANCODE_Q},
     {"Cleanse", colour::text, SDL_SCANCODE_E},
     {"Stealth", colour::magic, SDL_SCANCODE_R},
     {"Open", colour::gold, SDL_SCANCODE_F}}};

/// Turns the keyboard and the mouse into a hero's inputs and activations.
class Controls {
public:
    /// Rejections are announced there.
    explicit Controls(Sparks& sparks) : sparks_(sparks) {}

    void hear(const SDL_Event& event);
    /// Once a frame, since the player aims by what is drawn.
    void aim(const Frame& frame);
    /// For `Client::sample`.
    Input sample(ft::Actor hero);

    /// Without prediction, a cooldown does not show until the server has answered.
    bool waits_for_answers = false;

private:
    struct Button {
        bool held = false;
        bool pressed = false;  ///< Since the last sample, like the next.
        bool released = false;
        std::optional<ft::Prediction> last;
    };

    void press(std::size_t binding, ft::Actor hero);

    Sparks& sparks_;
    float aim_ = 0;
    std::array<Button, bindings.size()> buttons_;
};

}  // namespace arena
