// The arena. The game is in game/ and rules.toml, its server and clients are in hosting/, and all
// that draws is in window/.

#include <csignal>

#include "arena/modes.hpp"
#include "arena/report.hpp"
#include "arena/window/display.hpp"

int main(int argc, char** argv) {
#ifdef SIGXFSZ
    (void)std::signal(SIGXFSZ, SIG_IGN);  // A limit on files stops the recording, not the match.
#endif
    const auto options = arena::parse_options(argc, argv, arena::has_display);
    if (!options) return arena::fail(options.error().message, arena::exit_bad_input);
    if (!*options) return 0;
    return (*options)->replay ? arena::watch(**options) : arena::play(**options);
}
