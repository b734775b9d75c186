#include <fmt/format.h>

#include <algorithm>

#include "../server/bot.hpp"
#include "load.hpp"

namespace {

class Crowd {
public:
    Crowd(const ft::Address& server, const LoadOptions& options)
        : server_(server), options_(options) {}

    /// Each bot has one frame in a tick, and they take turns so that their packets are spread out.
    bool update(ft::Time now) {
        const ft::Duration turn = ft::from_seconds(1.0 / tick_rate / options_.clients);
        next_turn_ = std::max(next_turn_, now - turn * options_.clients);
        for (; next_turn_ <= now && playing(); next_turn_ += turn) {
            take_turn(turn_);
            turn_ = (turn_ + 1) % options_.clients;
        }
        if (bots_.size() == options_.clients && options_.churn > 0 && now >= next_change_) {
            next_change_ = now + ft::from_seconds(1 / options_.churn);
            std::unique_ptr<Bot>& bot = bots_[random_.below(options_.clients)];
            if (bot && bot->client.playing()) retire(bot);
        }
        return playing();
    }

    ft::Result<BotFigures> finish() {
        for (std::unique_ptr<Bot>& bot : bots_) {
            if (!bot) continue;
            for ([[maybe_unused]] const ft::Actor actor : bot->client.world().actors<ft::Mover>())
                figures_.heroes_seen += 1.0 / options_.clients;
            retire(bot);
        }
        return trouble_.map([&] { return figures_; });
    }

private:
    [[nodiscard]] bool playing() const {
        return trouble_ && !stopped_ && std::cmp_less(figures_.dropped, options_.clients);
    }

    void take_turn(std::size_t index) {
        // They arrive one in a tick, as players would, and not all at once.
        if (index == 0 && bots_.size() < options_.clients) bots_.emplace_back();
        if (index >= bots_.size()) return;
        std::unique_ptr<Bot>& bot = bots_[index];
        if (!bot) {
            trouble_ =
                Bot::connect(game_, "127.0.0.1:0", server_, random_.next()).map([&](Bot made) {
                    bot = std::make_unique<Bot>(std::move(made));
                });
            if (!trouble_) return;
        }
        bot->client.update(std::chrono::steady_clock::now());
        const std::optional<ft::Disconnect>& end = bot->client.disconnected();
        if (!end) return;
        stopped_ = end->reason == ft::DisconnectReason::server_stopped;
        if (stopped_) return;
        fmt::print(stderr, "load: a bot was dropped: {}\n", end->message());
        ++figures_.dropped;
        retire(bot);
    }

    void retire(std::unique_ptr<Bot>& bot) {
        figures_.activations += bot->client.stats().commands_accepted;
        bot.reset();
    }

    ft::Game game_ = battle_game();
    ft::Address server_;
    LoadOptions options_;
    ft::Random random_{1};
    std::vector<std::unique_ptr<Bot>> bots_;
    std::size_t turn_ = 0;
    ft::Time next_turn_;
    ft::Time next_change_;
    bool stopped_ = false;
    BotFigures figures_;
    ft::Result<> trouble_;
};

}  // namespace

ft::Result<BotFigures> play_bots(const ft::Address& server, const LoadOptions& options) {
    Crowd crowd(server, options);
    if (!ft::run_loop([&](ft::Time now) { return crowd.update(now); }))
        return ft::failure(ft::ErrorCode::system, "interrupted");
    return crowd.finish();
}
