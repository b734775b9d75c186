#include "guests.hpp"

#include <fmt/format.h>

#include "audit.hpp"
#include "bot.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr ft::Duration time_between_submissions = 250ms;
constexpr ft::Duration time_for_goodbyes = 100ms;

/// As `ft::connect`, but with faults laid over the socket.
ft::Result<ft::Client> dial(const ft::Game& game, const std::vector<ft::Address>& addresses,
                            const Options& options, std::uint64_t seed) {
    return ft::open_udp_towards(addresses).and_then([&](std::unique_ptr<ft::Link> socket) {
        auto link = std::make_unique<ft::FaultyLink>(std::move(socket), options.faults, seed);
        return ft::Client::create(game, std::move(link), addresses,
                                  {.dial = {.timeout = options.timeout}}, ft::system_environment());
    });
}

bool has_undecided_dashes(const ft::Client& client) {
    const ft::ClientStats stats = client.stats();
    return stats.commands_sent != stats.commands_accepted + stats.commands_rejected;
}

}  // namespace

ft::Result<Guests> Guests::connect(const std::string& address, const Options& options) {
    const auto addresses = ft::resolve(address);
    if (!addresses) return tl::unexpected(addresses.error());
    const ft::Game game = audited_game();
    ft::Random seeds(options.seed);
    Guests guests;
    guests.longest_delay_ = options.faults.latency + options.faults.jitter;
    while (std::ssize(guests.clients_) < options.bots) {
        ft::Result<ft::Client> client = dial(game, *addresses, options, seeds.next());
        if (!client) return tl::unexpected(client.error());
        client->sample<Input>(Bot(seeds.next()));
        client->world().on_problem(
            [](const ft::Error& problem) { fmt::print(stderr, "arena: {}\n", problem.message); });
        guests.clients_.push_back(std::move(*client));
    }
    return guests;
}

ft::Result<> Guests::update(ft::Time now) {
    const bool submit_now = now >= next_submission_;
    if (submit_now) next_submission_ = now + time_between_submissions;
    for (ft::Client& client : clients_) {
        client.update(now);
        if (const std::optional<ft::Disconnect>& end = client.disconnected())
            return ft::failure(ft::ErrorCode::disconnected, "cannot play: " + end->message());
        if (submit_now && stage_of(client.world()) == Stage::over && !has_undecided_dashes(client))
            submit(own_audit(client.world()));
    }
    return {};
}

ft::Result<> Guests::agreement() const {
    for (const ft::Client& client : clients_) {
        if (!passed(own_audit(client.world())))
            return ft::failure(ft::ErrorCode::malformed, "the server has not agreed with a bot");
    }
    return {};
}

Tally Guests::tally() const {
    Tally tally{.corrections = 0};
    for (const ft::Client& client : clients_) {
        const ft::ClientStats stats = client.stats();
        tally.clients += client.playing() ? 1 : 0;
        tally.activations += stats.commands_sent;
        tally.rejections += stats.commands_rejected;
        *tally.corrections += stats.corrections;
    }
    return tally;
}

void Guests::leave() {
    for (ft::Client& client : clients_) client.disconnect();
    const ft::Time until = std::chrono::steady_clock::now() + longest_delay_ + time_for_goodbyes;
    ft::run_loop([&](ft::Time now) {
        for (ft::Client& client : clients_) client.update(now);
        return now < until;
    });
}

}  // namespace arena
