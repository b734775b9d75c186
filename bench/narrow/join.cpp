#include <algorithm>
#include <array>
#include <numeric>

#include <glm/ext/vector_float3.hpp>
#include <glm/geometric.hpp>

#include "foretick/core/random.hpp"
#include "narrow.hpp"

namespace {

using namespace std::chrono_literals;

constexpr std::size_t actor_count = 5000;
constexpr double half_field = 500;
constexpr ft::Duration patience = 30s;

/// Forty bytes that no coding can shrink.
struct Prop {
    glm::vec3 position{0};
    std::array<std::uint32_t, 7> payload{};
};
static_assert(sizeof(Prop) == 40);

/// The client's actors' distances from the viewpoint, in the order in which they began.
using Arrivals = std::vector<float>;

ft::Game join_game() {
    ft::Game game({.name = "join"});
    game.component<Prop>("Prop")
        .location("position", &Prop::position)
        .field("payload", &Prop::payload);
    game.actor<Prop>("Prop").on_begin([](ft::Actor prop) {
        if (auto* arrivals = prop.world().context<Arrivals>())
            arrivals->push_back(glm::length(prop.get<Prop>().position));
    });
    return game;
}

void scatter_props(ft::World& world, ft::Random random) {
    for (std::size_t i = 0; i < actor_count; ++i) {
        Prop prop{{random.between(-half_field, half_field), random.between(-half_field, half_field),
                   random.between(1, 10)}};
        for (std::uint32_t& word : prop.payload) word = static_cast<std::uint32_t>(random.next());
        world.spawn("Prop", prop);
    }
}

/// Spearman's, of the values and their places: 1 if they rise, and about 0 if they are shuffled.
double rank_correlation(const Arrivals& values) {
    std::vector<std::size_t> places(values.size());
    std::iota(places.begin(), places.end(), std::size_t{0});
    std::ranges::sort(places, {},
                      [&](std::size_t place) { return std::pair(values[place], place); });
    double squares = 0;
    for (std::size_t rank = 0; rank < places.size(); ++rank) {
        const double miss = static_cast<double>(places[rank]) - static_cast<double>(rank);
        squares += miss * miss;
    }
    const auto count = static_cast<double>(values.size());
    return 1 - 6 * squares / (count * (count * count - 1));
}

}  // namespace

ft::Result<JoinFigures> measure_join(std::uint64_t seed) {
    const ft::Faults link{.latency = one_way, .loss = 0.05, .bits_per_second = 2e6, .queue = 100ms};
    Arrivals arrivals;
    ft::TestBed bed(join_game(), {.seed = seed, .link = link});
    scatter_props(bed.world(), ft::Random(seed));
    bed.server().on_join([](ft::Player player) { player.view_from({ft::Viewpoint{}}); });
    bed.run(1s);

    const ft::Time start = bed.now();
    ft::Client& client = bed.add_client();
    client.world().set_context(arrivals);
    JoinFigures figures;
    double progress = 0;
    const auto loaded = [&] {
        const double before = std::exchange(progress, client.progress());
        if (progress > before) ++figures.progress_rises;
        if (progress < before) ++figures.progress_falls;
        return progress == 1;
    };
    if (!bed.run_until(loaded, patience) || arrivals.size() != actor_count)
        return ft::failure(ft::ErrorCode::disconnected, "the client did not get every actor");

    const ft::FaultStats& down = bed.link(client).incoming_stats();
    figures.seconds = ft::to_seconds(bed.now() - start);
    figures.dropped = static_cast<double>(down.overflowed) / static_cast<double>(down.offered);
    figures.nearest_first = rank_correlation(arrivals);
    return bed.converged().map([&] { return figures; });
}
