#include "run.hpp"

#include <algorithm>
#include <deque>

#include "match.hpp"

namespace soak {
namespace {

/// From healing, for old connections to time out, new ones to join, and all to come to rest.
constexpr ft::Duration deadline = 30s;
constexpr ft::Duration quiet_time = 500ms;
/// A packet's header, with the acks for a client's inputs and an empty group.
constexpr std::uint64_t header_bytes = 12;

class Run {
public:
    Run(const Stage& stage, Dice dice)
        : stage_(stage),
          plan_(stage.plan),
          log_(stage.log),
          dice_(dice),
          network_(!plan_.encrypted),
          line_(stage, network_, now_, dice_.fork()),
          places_(plan_.clients) {
        match_.emplace(stage, line_, now_, guests_, dice_.fork());
    }

    void play() {
        while (log_.now < plan_.length && !log_.failure) {
            if (plan_.stormy() && dice_.once_in(60s, step_)) restart();
            for (Place& place : places_) maybe_quit(place);
            step();
            log_.played = log_.now;
        }
    }

    void settle() {
        log_.note("the network heals");
        healed_ = true;
        match_->heal();
        for (Guest& guest : guests_) guest.heal();
        std::optional<Failure> lack;
        do {
            lack = rest();
            log_.healing = log_.now - log_.played;
        } while (lack && log_.healing < deadline && !log_.failure);
        if (lack) log_.fail(lack->check, "{}", lack->message);
        for (Guest& guest : guests_) guest.finish();
    }

private:
    /// One of the game's clients, and those that follow it.
    struct Place {
        Guest* guest = nullptr;
        ft::Time vacant_until;
    };

    void step() {
        now_ += step_;
        log_.now = now_.time_since_epoch();
        for (Place& place : places_) fill(place);
        match_->advance(step_);
        for (Guest& guest : guests_) guest.advance(step_);
        log_.clients += step_ * std::ranges::count_if(guests_, &Guest::playing);
    }

    void fill(Place& place) {
        if (place.guest != nullptr && !place.guest->gone()) {
            place.vacant_until = now_ + 200ms;
        } else if (now_ >= place.vacant_until) {
            std::optional<ft::RejoinSecret> secret;
            if (place.guest != nullptr && dice_.chance(0.7)) secret = place.guest->secret;
            place.guest =
                &guests_.emplace_back(stage_, static_cast<int>(guests_.size()) + 1, network_,
                                      line_.address(), now_, secret, dice_.fork());
            if (healed_) place.guest->heal();
        }
    }

    void maybe_quit(const Place& place) {
        if (place.guest != nullptr && !place.guest->gone() && dice_.once_in(50s, step_))
            place.guest->quit(plan_.calm() || dice_.chance(0.5));
    }

    void restart() {
        line_.dead = dice_.chance(0.5);
        log_.note("the server {} and starts again", line_.dead ? "crashes" : "stops");
        log_.reach(Path::restart);
        match_.reset();
        line_.dead = false;
        match_.emplace(stage_, line_, now_, guests_, dice_.fork());
    }

    /// Lets a while pass, which should find everything settled and carry only headers.
    std::optional<Failure> rest() {
        std::optional<Failure> lack = match_->unsettled();
        std::vector<std::pair<const Guest*, ft::ConnectionStats>> earlier;
        for (const Guest* guest : match_->guests()) {
            if (guest->playing() && !guest->checks_prediction)
                earlier.emplace_back(guest, guest->client->stats().connection);
        }
        for (const ft::Time until = now_ + quiet_time; now_ < until;) step();
        if (!lack) lack = match_->unsettled();
        for (const auto& [guest, before] : earlier) {
            if (lack) break;
            const ft::ConnectionStats after = guest->client->stats().connection;
            const std::uint64_t bytes = after.bytes_received - before.bytes_received;
            const std::uint64_t packets = after.packets_received - before.packets_received;
            if (bytes > header_bytes * packets)
                lack = {Check::silence, fmt::format("client {} still gets {} bytes in {} packets",
                                                    guest->number, bytes, packets)};
        }
        return lack;
    }

    const Stage& stage_;
    const Plan& plan_;
    Log& log_;
    Dice dice_;
    ft::Duration step_ = plan_.tick_length() / 2;
    ft::Time now_;
    ft::SimNetwork network_;
    Line line_;
    std::deque<Guest> guests_;
    std::vector<Place> places_;
    std::optional<Match> match_;
    bool healed_ = false;
};

void on_server(ft::Game& game, ft::Phase phase, void (Match::*action)()) {
    game.system(phase, [action](ft::Step& step) {
        if (Match* match = step.world().context<Match>()) (match->*action)();
    });
}

}  // namespace

Log run(std::uint64_t seed, bool tracing) {
    Dice dice = Dice(seed).fork();
    const Plan plan(dice.fork());
    ft::Game game({.name = "soak",
                   .tick_rate = plan.tick_rate,
                   .game_state = "Board",
                   .player_state = "Card"});
    const Schema schema = describe_things(game, dice);
    describe_heroes(game, plan, dice.fork());
    on_server(game, ft::Phase::server, &Match::begin_tick);
    on_server(game, ft::Phase::movement, &Match::end_tick);
    Log log;
    log.tracing = tracing;
    log.note("{}", plan.summary());
    std::uint32_t pokes = 0;
    const Stage stage{plan, schema, game, log, pokes};
    {
        Run each(stage, dice.fork());
        each.play();
        if (!log.failure) each.settle();
    }
    if (log.failure) log.failure->message += fmt::format("\n  ({})", plan.summary());
    return log;
}

}  // namespace soak
