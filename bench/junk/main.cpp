// What a flood of junk and connection requests costs the players of this program's own server.

#include "../clock.hpp"
#include "../report.hpp"
#include "../server/bot.hpp"
#include "flood.hpp"

namespace {

using namespace std::chrono_literals;

constexpr int players = 16;
constexpr ft::Duration frame = 16ms;
constexpr ft::Duration calm = 2s;
constexpr ft::Duration between_newcomers = 500ms;

struct Options {
    double rate = 50'000;
    int seconds = 20;
};

/// The bots, on the server's thread: regulars who are there throughout, and one newcomer at a time.
class Visitors {
public:
    explicit Visitors(ft::Server& server) : server_(server) {}

    ft::Result<> add_regulars() {
        ft::Result<> added;
        while (added && regulars_.size() < players)
            added = connect().map([&](Bot bot) { regulars_.push_back(std::move(bot)); });
        return added;
    }

    void update(ft::Time now) {
        if (now < next_frame_) return;
        next_frame_ = now + frame;
        for (Bot& bot : regulars_) bot.client.update(now);
        if (newcomer_) newcomer_->client.update(now);
    }

    /// A join counts from opening the socket to controlling a hero.
    ft::Result<> bring_newcomers(ft::Time now) {
        if (!newcomer_) {
            if (now < dialled_at_ + between_newcomers) return {};
            dialled_at_ = now;
            return connect().map([&](Bot bot) { newcomer_.emplace(std::move(bot)); });
        }
        slowest_join = std::max(slowest_join, now - dialled_at_);
        if (const auto& end = newcomer_->client.disconnected())
            return ft::failure(ft::ErrorCode::disconnected, "a newcomer: " + end->message());
        if (!newcomer_->client.pawn()) return {};
        ++joins;
        newcomer_.reset();
        return {};
    }

    /// Adds the regulars' packets so far, `weight` times, to those towards and from the server.
    ft::Result<> count_packets(double weight) {
        for (const Bot& bot : regulars_) {
            const ft::Player player = server_.world().find(bot.client.world().local_player());
            if (!bot.client.playing() || !player)
                return ft::failure(ft::ErrorCode::disconnected, "a player is not connected");
            up.add(bot.client.stats().connection, weight);
            down.add(server_.stats(player).connection, weight);
        }
        return {};
    }

    struct Packets {
        double sent = 0;
        double lost = 0;

        void add(const ft::ConnectionStats& stats, double weight) {
            sent += weight * static_cast<double>(stats.packets_sent);
            lost += weight * static_cast<double>(stats.packets_lost);
        }
        [[nodiscard]] double loss_percent() const { return 100 * lost / sent; }
    };

    Packets up;
    Packets down;
    int joins = 0;
    ft::Duration slowest_join{};

private:
    /// Each from a host of its own, as far as the server can tell.
    ft::Result<Bot> connect() {
        ++seed_;
        const std::string local = fmt::format("127.1.{}.{}:0", seed_ / 200, 1 + seed_ % 200);
        return Bot::connect(game_, local, server_.address(), seed_);
    }

    ft::Server& server_;
    ft::Game game_ = battle_game();
    std::vector<Bot> regulars_;
    std::optional<Bot> newcomer_;
    std::uint64_t seed_ = 0;
    ft::Time next_frame_;
    ft::Time dialled_at_;
};

class Trial {
public:
    explicit Trial(ft::Server server) : server_(std::move(server)) {}

    ft::Result<std::vector<Figure>> run(const Options& options) {
        return visitors_.add_regulars()
            .and_then([&] { return play(calm, false); })
            .and_then([&] { return visitors_.count_packets(-1); })
            .and_then([&] { return Flood::start(server_, options.rate); })
            .and_then([&](std::unique_ptr<Flood> flood) {
                server_ms_ = 0;
                ft::Result<> played = play(std::chrono::seconds(options.seconds), true);
                sent_ = static_cast<double>(flood->sent());
                flooded_ms_ = server_ms_;
                return played;
            })
            // The last packets' fates are not known yet.
            .and_then([&] { return play(200ms, false); })
            .and_then([&] { return visitors_.count_packets(1); })
            .map([&] { return figures(options); });
    }

private:
    ft::Result<> play(ft::Duration duration, bool with_newcomers) {
        const ft::Time end = std::chrono::steady_clock::now() + duration;
        ft::Result<> result;
        const bool finished = ft::run_loop([&](ft::Time now) {
            if (now >= server_.next_tick_time()) battle_.simulate();
            const double before = cpu_ms();
            server_.update(now);
            server_ms_ += cpu_ms() - before;
            visitors_.update(now);
            if (with_newcomers) result = visitors_.bring_newcomers(now);
            return result && now < end;
        });
        return finished ? result : ft::failure(ft::ErrorCode::system, "interrupted");
    }

    [[nodiscard]] std::vector<Figure> figures(const Options& options) const {
        const double seconds = options.seconds;
        return {
            {"datagrams_second", sent_ / seconds, Bound::at_least, 0.99 * options.rate},
            {"loss_up_percent", visitors_.up.loss_percent(), Bound::under, 1},
            {"loss_down_percent", visitors_.down.loss_percent(), Bound::under, 1},
            {"joins", static_cast<double>(visitors_.joins), Bound::at_least, 1},
            {"slowest_join_s", ft::to_seconds(visitors_.slowest_join), Bound::under, 2},
            {"key_exchanges_second", static_cast<double>(server_.drops().unauthentic) / seconds},
            {"server_cpu_percent", flooded_ms_ / seconds / 10}};
    }

    ft::Server server_;
    Battle battle_{server_, {1000, 500, 5, 10}};
    Visitors visitors_{server_};
    double sent_ = 0;
    double server_ms_ = 0;
    double flooded_ms_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
    Options options;
    BenchmarkApp app("junk", "Floods a server of its own on loopback, while bots play and join.");
    app.option_defaults()->always_capture_default();
    app.add_option("--rate", options.rate, "Datagrams a second")->check(CLI::Range(1.0, 1e6));
    app.add_option("--seconds", options.seconds, "How long")->check(CLI::Range(1, 3600));
    CLI11_PARSE(app, argc, argv);

    const auto figures = ft::listen(battle_game(), "127.0.0.1:0").and_then([&](ft::Server server) {
        return Trial(std::move(server)).run(options);
    });
    if (figures) return report("junk", *figures, app.json);
    fmt::print(stderr, "junk: {}\n", figures.error().message);
    return 1;
}
