#include "arena/hosting/host.hpp"

#include <fmt/format.h>

#include "arena/hosting/audit.hpp"

namespace arena {

ft::Result<std::unique_ptr<Host>> Host::open(const ft::Game& game, const Options& options) {
    ft::Result<ft::Server> server =
        ft::listen(game, options.listen.value_or("127.0.0.1:0"),
                   {.listen = {.max_clients = max_heroes, .timeout = options.timeout},
                    .max_rewind = std::chrono::seconds(1),  // For the far end of the sliders.
                    .send_rate = options.send_rate});
    if (!server) return tl::unexpected(server.error());
    return open_arena(server->world()).map([&] {
        return std::make_unique<Host>(std::move(*server), options);
    });
}

Host::Host(ft::Server server, const Options& options)
    : server_(std::move(server)), options_(options) {
    server_.on_admission([this](ft::JoinRequest request) {
        if (stage_of(server_.world()) == Stage::over) return request.refuse("the match is over");
        request.admit();
    });
    server_.on_join([this](ft::Player player) { welcome(player); });
    server_.on_leave([this](ft::Player player, const ft::Disconnect& /*why*/) { see_off(player); });
}

void Host::welcome(ft::Player player) {
    ft::World& world = server_.world();
    player.control(enter(world, *server_.request_of(player)->message<Introduction>()));
    entrants_[player.id()].audit = open_audit(world, player);
    if (stage_of(world) == Stage::waiting && std::ssize(entrants_) >= options_.players_here())
        start_match(world, options_.length);
}

void Host::see_off(ft::Player player) {
    entrants_[player.id()].audit.destroy();
    if (stage_of(server_.world()) != Stage::over) entrants_.erase(player.id());
}

void Host::update(ft::Time now) {
    server_.update(now);
    for (const ft::Player player : server_.world().players()) {
        Entrant& entrant = entrants_[player.id()];
        entrant.stats = server_.stats(player);
        entrant.passed = passed(entrant.audit);
    }
}

ft::Result<> Host::agreement() const {
    if (entrants_.empty())
        return ft::failure(ft::ErrorCode::disconnected, "no player stayed to the end");
    for (const auto& [id, entrant] : entrants_) {
        if (entrant.passed) continue;
        return ft::failure(ft::ErrorCode::malformed,
                           fmt::format("player {} has not reported the heroes as they are",
                                       static_cast<std::uint32_t>(id)));
    }
    return {};
}

Tally Host::tally() const {
    Tally tally{.clients = entrants_.size()};
    for (const auto& [id, entrant] : entrants_) {
        tally.activations += entrant.stats.commands_accepted + entrant.stats.commands_rejected;
        tally.rejections += entrant.stats.commands_rejected;
    }
    return tally;
}

}  // namespace arena
