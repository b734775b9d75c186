#include "stage.hpp"

#include <ctime>
#include <map>
#include <string>

namespace {

double cpu_milliseconds() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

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
        .location("position", &Body::position, ft::Fixed{0, workload.shape.side, position_step})
        .field("height", &Body::height, ft::Fixed{0, 100, position_step})
        .field("yaw", &Body::yaw, ft::Angle{.bits = 8});
    game.component<Status>("Status").field("health", &Status::health).field("team", &Status::team);
    game.actor<Body, Status>("Person", {.relevant_within = workload.radius, .grace = {}});
    if (workload.features) describe_features(game);
    return game;
}

ft::Result<Stage> Stage::create(const Workload& workload, std::unique_ptr<TapeLink> link) {
    TapeLink& tape = *link;
    const ft::ServerOptions options{
        .listen = {.max_clients = static_cast<std::uint32_t>(workload.clients)},
        .motion_stream = workload.stream};
    return ft::Server::create(crowd_game(workload), std::move(link), options, seeded_environment())
        .map([&](ft::Server server) { return Stage(workload, std::move(server), tape); });
}

Stage::Stage(const Workload& workload, ft::Server server, TapeLink& link)
    : moving_every_(workload.shape.moving_every),
      simulation_(workload.shape),
      server_(std::move(server)),
      link_(&link) {
    for (const Simulation::Person& person : simulation_.people()) {
        const Status status{.team = static_cast<std::uint8_t>(actors_.size() % 4)};
        actors_.push_back(server_.world().spawn(
            "Person", Body{person.position, person.height, person.heading}, status));
    }
}

double Stage::tick(bool simulate) {
    if (simulate) simulation_.step();
    link_->digest();
    const double start = cpu_milliseconds();
    if (simulate) write_changes();
    server_.update(server_.next_tick_time());
    return cpu_milliseconds() - start;
}

void Stage::seat_players(const std::vector<ft::PlayerId>& players) {
    for (std::size_t c = 0; c < players.size(); ++c)
        server_.world().find(players[c]).view_from(actors_[c * moving_every_]);
}

void Stage::write_changes() {
    const std::vector<Simulation::Person>& people = simulation_.people();
    for (std::size_t i = 0; i < people.size(); i += moving_every_) {
        Body& body = actors_[i].edit<Body>();
        body.position = people[i].position;
        body.yaw = people[i].heading;
    }
    for (const std::size_t i : simulation_.hurt())
        actors_[i].edit<Status>().health = people[i].health;
}
