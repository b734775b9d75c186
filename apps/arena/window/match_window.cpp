#include "arena/window/match_window.hpp"

#include <foretick/platform/panels.hpp>

#include "arena/window/hud.hpp"
#include "arena/window/scene.hpp"
#include "arena/window/widgets.hpp"

namespace arena {

MatchWindow::MatchWindow(std::unique_ptr<Display> display, Session& session, const Options& options)
    : display_(std::move(display)),
      client_(session.first_guest().client),
      server_(session.server()),
      lab_(session.first_guest(), options.faults) {
    client_.world().set_context(sparks_);
    client_.keep_history(true);  // So the inspector shows what happened before it was opened.
    client_.sample<Input>([this](ft::Actor hero) {
        Input input = controls_.sample(hero);
        input.uncompensated = !lab_.lag_compensation;
        return input;
    });
}

bool MatchWindow::update(ft::Time now) {
    return display_->update(
        now, [this](const SDL_Event& event) { hear(event); }, [this] { draw(); });
}

void MatchWindow::hear(const SDL_Event& event) {
    inspecting_ = inspecting_ != is_press(event, SDL_SCANCODE_TAB);
    lab_.hear(event);
    controls_.hear(event);
}

void MatchWindow::draw() {
    const Frame frame{client_.world(), client_.view(), client_.pawn().id(), lab_.interpolation};
    draw_scene(frame, sparks_);
    if (lab_.ghosts) draw_ghosts(frame, server_ != nullptr ? &server_->world() : nullptr);
    controls_.aim(frame);
    controls_.waits_for_answers = !lab_.prediction;
    draw_hud(frame);
    draw_match_state(frame);
    side_panel(frame, "WASD walks  \xc2\xb7  mouse aims  \xc2\xb7  Tab inspects",
               [this] { lab_.draw(); });
    ft::panels::window(client_, &inspecting_);
}

}  // namespace arena
