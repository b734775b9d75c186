// A dedicated server for a fleet: one race, and then the process ends. See docs/fleets.md.

#include <cstdio>
#include <cstdlib>

#include <foretick/platform/fleet.hpp>

#include "race.hpp"

int fail(const ft::Error& error) {
    std::fprintf(stderr, "fleet: %s\n", error.message.c_str());
    return 2;
}

/// The matchmaker puts the player's name in the token.
std::string name_of(const ft::Server& server, ft::PlayerId id) {
    const ft::TokenData data = server.request_of(server.world().find(id))->peer().user_data;
    const std::string padded(data.begin(), data.end());
    return padded.substr(0, padded.find('\0'));
}

/// Looks for a winner twenty times a second.
void referee(ft::FleetServer& fleet, const float& distance) {
    ft::Server& server = fleet.server();
    for (const ft::Actor runner : server.world().actors<Runner>()) {
        if (runner.get<Runner>().metres < distance) continue;
        fleet.log(ft::LogLevel::info, "race_won", {{"name", name_of(server, runner.owner())}});
        return server.stop();
    }
    server.world().after(std::chrono::milliseconds(50),
                         [&](ft::Step& /*step*/) { referee(fleet, distance); });
}

int main(int argc, char** argv) {
    const auto options = ft::read_fleet_options(argc, argv);
    if (!options) return fail(options.error());
    auto fleet = ft::FleetServer::create(race(), *options);
    if (!fleet) return fail(fleet.error());

    ft::Server& server = fleet->server();
    server.on_join([&](ft::Player player) { player.control(server.world().spawn("Runner")); });

    float distance = 40;
    fleet->on_allocated([&](const ft::Allocation& allocation) {
        if (const auto asked = allocation.labels.find("distance"); asked != allocation.labels.end())
            distance = std::strtof(asked->second.c_str(), nullptr);
    });
    referee(*fleet, distance);

    ft::run(*fleet);
}
