// A server and a client play a short match over a link that carries plaintext. One of them is bad,
// and the other must go on ticking and drawing, or end the connection with a reason.

#include "forger.hpp"
#include "forging_link.hpp"

namespace ft::fuzz {
namespace {

using namespace std::chrono_literals;
using Side = Forger::Side;

constexpr unsigned variants = 16;
constexpr int ticks_after_last_edit = 12;
constexpr int ticks_after_the_end = 2;
constexpr Duration tick_length = 33'334us;

class Match {
public:
    Match(Side bad, Bytes input)
        : plot_(input, Plot::Format::bits),
          variant_(plot_.variant % variants),
          bad_(bad),
          random_(variant_),
          forger_(bad, plot_),
          server_(Server::create(game_of(Side::server), link_of(Side::server),
                                 {.rejoin_window = 1s,
                                  .motion_stream = static_cast<MotionStream>(variant_ % 2),
                                  .first_tick = {variant_ < variants / 2 ? 0 : 65'520},
                                  .share_side_effects = true},
                                 repeatable_environment(1))
                      .value()),
          client_(Client::create(game_of(Side::client), link_of(Side::client), {server_.address()},
                                 {.check_prediction = variant_ % 8 == 3}, repeatable_environment(2))
                      .value()) {
        begin_match(server_);
        client_.sample<Steer>([this](Actor hero) { return act(hero, random_); });
        client_.on_correction([](const Correction& correction) { (void)correction.message(); });
    }

    /// Returns whether the client was still playing at the end.
    bool run() {
        int last = forger_.last_moment() + ticks_after_last_edit;
        for (int tick = 0; tick <= last; ++tick) {
            const Time now = Time{} + tick * tick_length;
            forger_.begin_tick(tick);
            direct(server_.world(), random_);
            server_.update(now);
            client_.update(now);
            playing_ = client_.playing();
            if (bad_ == Side::server && tick % 2 == 0) look_at(client_.view(now + tick_length / 2));
            if (client_.disconnected()) last = std::min(last, tick + ticks_after_the_end);
        }
        detail::require(server_.running(), "a client has stopped the server");
        return client_.playing();
    }

private:
    [[nodiscard]] const Game& game_of(Side side) const {
        return side == bad_ ? forger_.game() : rich_game();
    }

    std::unique_ptr<Link> link_of(Side side) {
        return std::make_unique<ForgingLink>(network_.add_link(), [this, side](Bytes datagram) {
            const bool lossy = variant_ % 4 == 2 && playing_;
            if (lossy && random_.chance(0.15)) return Blob{};
            return side == bad_ ? forger_.edit_datagram(datagram)
                                : Blob(datagram.begin(), datagram.end());
        });
    }

    Plot plot_;
    unsigned variant_;
    Side bad_;
    bool playing_ = false;
    Random random_;
    Forger forger_;
    SimNetwork network_{true};
    Server server_;
    Client client_;
    std::unique_ptr<SolidWorld> server_walls_ = build_walls(server_.world());
    std::unique_ptr<SolidWorld> client_walls_ = build_walls(client_.world());
};

std::vector<Blob> match_seeds() { return harmless_plots(variants); }

}  // namespace

Target server_target() {
    return {"server", [](Bytes input) { return Match(Side::client, input).run(); }, match_seeds,
            Plot::longest_input};
}

Target client_target() {
    return {"client", [](Bytes input) { return Match(Side::server, input).run(); }, match_seeds,
            Plot::longest_input};
}

}  // namespace ft::fuzz
