#include "arena/hosting/guests.hpp"

#include <fmt/format.h>

#include "arena/game/bot.hpp"
#include "arena/hosting/audit.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr ft::Duration time_between_submissions = 250ms;
constexpr ft::Duration time_for_goodbyes = 100ms;

/// As `ft::connect`, but with faults laid over the socket.
ft::Result<Guest> dial(const ft::Game& game, const std::vector<ft::Address>& addresses,
                       const Options& options, const Introduction& who, std::uint64_t seed) {
    ft::Result<std::unique_ptr<ft::Link>> socket = ft::open_udp_towards(addresses);
    if (!socket) return tl::unexpected(socket.error());
    auto link = std::make_unique<ft::FaultyLink>(std::move(*socket), options.faults, seed);
    ft::FaultyLink* faults = link.get();
    ft::Result<ft::Client> client =
        ft::Client::create(game, std::move(link), addresses,
                           {.connect = {.timeout = options.timeout}}, ft::system_environment());
    if (!client) return tl::unexpected(client.error());
    client->world().on_problem(
        [](const ft::Error& problem) { fmt::print(stderr, "arena: {}\n", problem.message); });
    return client->introduce(who).map([&] { return Guest{std::move(*client), faults}; });
}

bool has_undecided_commands(const ft::Client& client) {
    const ft::ClientStats stats = client.stats();
    return stats.commands_sent != stats.commands_accepted + stats.commands_rejected;
}

}  // namespace

ft::Result<Guests> Guests::connect(const ft::Game& game, const std::string& address,
                                   const Options& options) {
    const auto addresses = ft::resolve(address);
    if (!addresses) return tl::unexpected(addresses.error());
    ft::Random seeds(options.seed);
    Guests guests;
    for (int bot = options.window ? -1 : 0; bot < options.bots; ++bot) {
        const bool person = bot < 0;
        const Introduction who{person ? options.name : bot_name(bot), person};
        ft::Result<Guest> guest = dial(game, *addresses, options, who, seeds.next());
        if (!guest) return tl::unexpected(guest.error());
        if (!person) guest->client.sample<Input>(Bot(seeds.next()));
        guests.guests_.push_back(std::move(*guest));
    }
    return guests;
}

ft::Result<> Guests::update(ft::Time now) {
    const bool submit_now = now >= next_submission_;
    if (submit_now) next_submission_ = now + time_between_submissions;
    for (auto& [client, link] : guests_) {
        client.update(now);
        if (const std::optional<ft::Disconnect>& end = client.disconnected())
            return ft::failure(ft::ErrorCode::disconnected, "cannot play: " + end->message());
        if (submit_now && stage_of(client.world()) == Stage::over &&
            !has_undecided_commands(client))
            submit(own_audit(client.world()));
    }
    return {};
}

ft::Result<> Guests::agreement() const {
    for (const auto& [client, link] : guests_) {
        if (!passed(own_audit(client.world())))
            return ft::failure(ft::ErrorCode::malformed, "the server has not agreed with a client");
    }
    return {};
}

Tally Guests::tally() const {
    Tally tally{.corrections = 0};
    for (const auto& [client, link] : guests_) {
        const ft::ClientStats stats = client.stats();
        tally.clients += client.playing() ? 1 : 0;
        tally.activations += stats.commands_sent;
        tally.rejections += stats.commands_rejected;
        *tally.corrections += stats.corrections;
    }
    return tally;
}

void Guests::leave(ft::Duration longest_delay) {
    for (auto& [client, link] : guests_) client.disconnect();
    const ft::Time until = std::chrono::steady_clock::now() + longest_delay + time_for_goodbyes;
    ft::run_loop([&](ft::Time now) {
        for (auto& [client, link] : guests_) client.update(now);
        return now < until;
    });
}

}  // namespace arena
