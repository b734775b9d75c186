#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <glm/ext/vector_double2.hpp>

#include "foretick/core/random.hpp"
#include "narrow.hpp"

namespace {

using namespace std::chrono_literals;

constexpr std::array priorities{1.0F, 2.0F, 4.0F};
constexpr int walkers_per_class = 200;
constexpr double half_side = 100;
constexpr double link_share = 0.25;
constexpr ft::Duration warm_up = 3s;  // Joining fills the queue, and it takes this long to drain.
constexpr ft::Duration demand_span = 2s;
constexpr ft::Duration whole_span = 20s;

struct Body {
    glm::dvec2 position{0};
    double heading = 0;
    std::size_t kind = 0;  // The place of its class in `priorities`.
};

/// Changes on every tick, so that a client can tell whether it misses one.
struct Pulse {
    std::uint16_t count = 0;
};

struct Stick {
    float turn = 0;
};

/// The updates that a client has shown.
struct Shown {
    std::array<double, priorities.size()> walkers{};
    double own = 0;
    double own_skipped = 0;
};

std::string walker_class(std::size_t kind) { return "Walker" + std::to_string(kind); }

void walk(ft::Actor actor, double turn, const ft::Step& step) {
    constexpr double speed = 3;
    Body& body = actor.edit<Body>();
    body.heading += turn;
    body.position += glm::dvec2(std::cos(body.heading), std::sin(body.heading)) *
                     (speed * static_cast<double>(step.seconds()));
}

ft::Game squeeze_game(ft::Random& random) {
    ft::Game game({.name = "squeeze"});
    game.input<Stick>().field("turn", &Stick::turn, ft::unit_range);
    game.component<Body>("Body")
        .location("position", &Body::position, ft::Fixed{-2 * half_side, 2 * half_side, 0.01})
        .field("heading", &Body::heading, ft::Angle{.bits = 10})
        .field("kind", &Body::kind, ft::Range{0, priorities.size() - 1})
        .on_change(&Body::position, [](ft::Actor actor, const glm::dvec2& /*old*/) {
            auto* shown = actor.world().context<Shown>();
            if (shown != nullptr && !actor.owned_here()) ++shown->walkers[actor.get<Body>().kind];
        });
    game.component<Pulse>("Pulse")
        .field("count", &Pulse::count, ft::unpredicted)
        .on_change(&Pulse::count, [](ft::Actor actor, std::uint16_t old) {
            auto* shown = actor.world().context<Shown>();
            if (shown == nullptr) return;
            ++shown->own;
            shown->own_skipped += std::abs(actor.get<Pulse>().count - old - 1);
        });

    const auto wander = [&random](ft::Actor actor, ft::Step& step) {
        walk(actor, random.between(-0.2, 0.2), step);
    };
    for (std::size_t kind = 0; kind < priorities.size(); ++kind)
        game.actor<Body>(walker_class(kind), {.priority = priorities[kind]}).on_tick(wander);
    game.actor<Body, Pulse>("Pet").on_tick(wander);
    game.actor<Body, Pulse>("Hero").on_input(
        [](ft::Actor hero, const Stick& stick, ft::Step& step) {
            walk(hero, static_cast<double>(stick.turn), step);
        });
    game.system(ft::Phase::server, [](ft::Step& step) {
        for (const ft::Actor actor : step.actors<Pulse>()) ++actor.edit<Pulse>().count;
    });
    return game;
}

/// The world, and one client whose link has this bandwidth.
class Scene {
public:
    Scene(std::uint64_t seed, double bits_per_second)
        : random_(seed),
          bed_(squeeze_game(random_),
               {.seed = seed,
                .link = {.latency = one_way, .bits_per_second = bits_per_second, .queue = 1s}}),
          client_(bed_.add_client()) {
        // Each class starts from the same places, so that distance favours none.
        for (int i = 0; i < walkers_per_class; ++i) {
            const glm::dvec2 position{random_.between(-half_side, half_side),
                                      random_.between(-half_side, half_side)};
            for (std::size_t kind = 0; kind < priorities.size(); ++kind)
                bed_.world().spawn(walker_class(kind), Body{position, random_.between(0, 6), kind});
        }
        bed_.server().on_join([this](ft::Player player) {
            player.control(bed_.world().spawn("Hero"));
            bed_.world().spawn("Pet").set_owner(player);
        });
        client_.world().set_context(shown_);
        client_.sample<Stick>([] { return Stick{.turn = 0.02F}; });
    }

    /// In bits a second, once the client has loaded.
    double measure_demand() {
        bed_.run(warm_up);
        const double before = bits_delivered();
        bed_.run(demand_span);
        return (bits_delivered() - before) / ft::to_seconds(demand_span);
    }

    /// The link's figures count from the first datagram, and the updates from after the warm-up.
    ft::Result<SqueezeFigures> measure(double bits_per_second) {
        bed_.run(warm_up);
        shown_ = {};
        bed_.run(whole_span - warm_up);
        if (client_.progress() < 1 || !client_.playing())
            return ft::failure(ft::ErrorCode::disconnected, "the squeezed client is not playing");

        const ft::FaultStats& down = bed_.link(client_).incoming_stats();
        return SqueezeFigures{
            .queue_ms = 1000 * ft::to_seconds(down.queued) / static_cast<double>(down.delivered),
            .link_used = bits_delivered() / (bits_per_second * ft::to_seconds(whole_span)),
            .rate_error = rate_error(),
            .own_updates = shown_.own / std::max(shown_.own + shown_.own_skipped, 1.0)};
    }

private:
    double bits_delivered() {
        return 8 * static_cast<double>(bed_.link(client_).incoming_stats().bytes_delivered);
    }

    [[nodiscard]] double rate_error() const {
        double worst = 0;
        for (std::size_t kind = 1; kind < priorities.size(); ++kind) {
            const auto expected = static_cast<double>(priorities[kind] / priorities[0]);
            const double ratio = shown_.walkers[kind] / std::max(shown_.walkers[0], 1.0);
            worst = std::max(worst, std::abs(ratio / expected - 1));
        }
        return worst;
    }

    ft::Random random_;
    Shown shown_;
    ft::TestBed bed_;
    ft::Client& client_;
};

}  // namespace

ft::Result<SqueezeFigures> measure_squeeze(std::uint64_t seed) {
    const double bandwidth = link_share * Scene(seed, 0).measure_demand();
    return Scene(seed, bandwidth).measure(bandwidth);
}
