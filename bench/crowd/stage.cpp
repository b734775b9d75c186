#include "stage.hpp"

#include <algorithm>
#include <map>
#include <string>

namespace {

/// Far actors lie beyond the square, in a strip that costs positions no further bit.
constexpr double far_begins = 1.15;
constexpr double far_ends = 1.3;

/// Nothing is encrypted on a secure link, so a fixed seed gives nothing away.
ft::Environment seeded_environment() {
    const auto entropy = [random = std::make_shared<ft::Random>()](std::span<std::uint8_t> bytes) {
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random->next());
    };
    return {entropy, [] { return std::uint64_t{0}; }};
}

struct Chest {
    std::string label;
    std::map<int, int> items;
};

struct Chat {
    std::string text;
};

/// What a real game has beside its crowd. None of it is spawned or called.
void describe_features(ft::Game& game) {
    const ft::Condition ally = ft::when::viewer(
        [](ft::Actor chest, ft::Player viewer) { return chest.owner() == viewer.id(); });
    game.component<Chest>("Chest")
        .field("label", &Chest::label, ft::MaxBytes{64}, ally || ft::when::switched("Open"))
        .field("items", &Chest::items, ft::Keyed{100}, ft::when::owner)
        .on_change(&Chest::label, [](ft::Actor /*chest*/, const std::string& /*old*/) {});
    game.rpc<Chat>("Chat", {.to = ft::To::all, .when = ft::when::in_group})
        .field("text", &Chat::text, ft::MaxBytes{200});
    game.actor<Body, Chest>(
            "Chest", {.visible = ally, .relevant_within = 20, .priority = 2, .update_rate = 5})
        .optional<Status>();
    game.level("Vault").place("treasure", "Chest", ft::Placement::destructible);
}

}  // namespace

ft::Game crowd_game(const Workload& workload) {
    ft::Game game({.name = "crowd", .tick_rate = tick_rate});
    game.component<Body>("Body")
        .location("position", &Body::position,
                  ft::Fixed{0, far_ends * workload.shape.side, position_step})
        .field("height", &Body::height, ft::Fixed{0, 100, position_step})
        .field("yaw", &Body::yaw, ft::Angle{.bits = 8});
    game.component<Status>("Status").field("health", &Status::health).field("team", &Status::team);
    game.actor<Body, Status>("Person", {.relevant_within = workload.radius, .grace = {}});
    if (workload.features) describe_features(game);
    return game;
}

ft::Result<std::unique_ptr<Stage>> Stage::create(const Workload& workload,
                                                 std::unique_ptr<TapeLink> link,
                                                 const Threading& threading) {
    TapeLink& tape = *link;
    ft::ServerOptions options;
    options.listen.max_clients = static_cast<std::uint32_t>(workload.clients);
    options.motion_stream = workload.stream;
    options.parallel_for = threading.parallel_for;
    return ft::Server::create(crowd_game(workload), std::move(link), options, seeded_environment())
        .map([&](ft::Server server) {
            return std::make_unique<Stage>(workload, std::move(server), tape, threading);
        });
}

Stage::Stage(const Workload& workload, ft::Server server, TapeLink& link,
             const Threading& threading)
    : workload_(workload),
      clock_(threading.clock),
      simulation_(workload.shape),
      server_(std::move(server)),
      link_(&link) {
    populate();
    server_.on_admission([this](const ft::JoinRequest& request) {
        requests_.push_back(request);
        if (requests_.size() < workload_.clients) return;
        for (const ft::JoinRequest& each : requests_) each.admit();
    });
    server_.on_join([this](ft::Player player) { seat(player); });
}

/// Far actors are spawned in between the others, so that they lie between them in memory too.
void Stage::populate() {
    const Simulation::Shape& shape = workload_.shape;
    for (std::size_t i = 0, far = 0; i < shape.actors; ++i) {
        actors_.push_back(spawn(i));
        if (i % shape.moving_every == 0) movers_.push_back(actors_.back());
        for (; far < workload_.far_actors * (i + 1) / shape.actors; ++far) {
            const glm::dvec2 place{random_.between(far_begins, far_ends), random_.between(0, 1)};
            server_.world().spawn("Person", Body{place * shape.side});
        }
    }
}

ft::Actor Stage::spawn(std::size_t index) {
    const Simulation::Person& person = simulation_.people()[index];
    return server_.world().spawn("Person", Body{person.position, person.height, person.heading},
                                 Status{person.health, static_cast<std::uint8_t>(index % 4)});
}

void Stage::seat(ft::Player player) {
    const ft::Address address = server_.request_of(player)->peer().address;
    const auto is_earlier = [&](const ft::JoinRequest& other) {
        return other.peer().address < address;
    };
    player.view_from(movers_[std::ranges::count_if(requests_, is_earlier)]);
    seated_ = true;
}

TickTime Stage::tick(bool simulate) {
    if (simulate) simulation_.step();
    link_->digest();
    const TickTime start{clock_(), wall_ms()};
    if (simulate) write_changes();
    server_.update(server_.next_tick_time());
    const double wall = wall_ms();
    return {clock_() - start.cpu, wall - start.wall};
}

void Stage::write_changes() {
    auto mover = movers_.begin();
    for (const Simulation::Move& move : simulation_.moves()) {
        Body& body = mover++->edit<Body>();
        body.position = move.position;
        body.yaw = move.heading;
    }
    for (const std::size_t i : simulation_.hurt())
        actors_[i].edit<Status>().health = simulation_.people()[i].health;
    churn();
}

void Stage::churn() {
    for (churn_owed_ += workload_.churn; churn_owed_ >= tick_rate;) {
        const std::size_t index = random_.next() % actors_.size();
        if (index % workload_.shape.moving_every == 0) continue;
        actors_[index].destroy();
        actors_[index] = spawn(index);
        churn_owed_ -= tick_rate;
    }
}
