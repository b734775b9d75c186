#pragma once

#include "arena/hosting/session.hpp"
#include "arena/window/controls.hpp"
#include "arena/window/display.hpp"
#include "arena/window/lab.hpp"

namespace arena {

/// A person's seat at a live match. It plays the session's first guest, whose game must have been
/// given to `Sparks::listen_to`.
class MatchWindow {
public:
    MatchWindow(std::unique_ptr<Display> display, Session& session, const Options& options);
    MatchWindow(const MatchWindow&) = delete;
    MatchWindow& operator=(const MatchWindow&) = delete;

    /// False once it has been closed.
    bool update(ft::Time now);

private:
    void hear(const SDL_Event& event);
    void draw();

    std::unique_ptr<Display> display_;
    ft::Client& client_;
    const ft::Server* server_;
    Sparks sparks_;
    Controls controls_{sparks_};
    Lab lab_;
    bool inspecting_ = false;
};

}  // namespace arena
