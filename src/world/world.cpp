#include "foretick/world/world.hpp"

#include <fmt/format.h>

#include "world/levels.hpp"
#include "world/lifecycle.hpp"
#include "world/witness.hpp"

namespace ft {

using namespace detail;

namespace detail {

void WorldState::report(ErrorCode code, std::string message) {
    constexpr std::size_t max_problems = 1000;
    if (!on_problem && problem_list == nullptr) return;
    if (problems.size() == max_problems || !problems.insert(message).second) return;
    const Error problem{code, std::move(message)};
    if (problem_list != nullptr) problem_list->push_back(problem);
    if (on_problem) on_problem(problem);
}

ActorRecord* find_even_suspended(const WorldState& world, ActorId id) {
    if (!id) return nullptr;
    if (id.index < world.actors.size()) {
        ActorRecord& actor = *world.actors[id.index];
        const bool named = actor.id == id || (world.side == Side::client && client_id(actor) == id);
        if (named && actor.alive()) return &actor;
    }
    const auto found = world.by_id.find(key_of(id));
    return found != world.by_id.end() ? found->second : nullptr;
}

ActorRecord* find_actor(const WorldState& world, ActorId id) {
    ActorRecord* actor = find_even_suspended(world, id);
    return actor != nullptr && actor->alive() ? actor : nullptr;
}

PlayerRecord* find_player(const WorldState& world, PlayerId id) {
    const auto found = world.players_by_id.find(id);
    return found != world.players_by_id.end() ? found->second : nullptr;
}

}  // namespace detail

Tick World::tick() const { return state_->tick; }

bool World::in_tick() const { return state_->mode != Mode::idle; }

Step& World::step() const { return state_->step; }

const GameOptions& World::options() const { return state_->catalog->options(); }

std::int64_t World::ticks(Duration duration) const { return state_->catalog->ticks(duration); }

Actor World::spawn_with(std::string_view class_name, std::span<const Initial> initial) {
    return spawn_actor(*state_, class_name, initial);
}

Actor World::find(ActorId id) const { return handle(find_actor(*state_, id)); }

Actor World::game_state() const { return state_->game_state; }

std::vector<Player> World::players() const {
    std::vector<Player> players;
    for (PlayerRecord& player : state_->players) {
        if (player.id != PlayerId::none && player.id != recording_viewer)
            players.push_back(handle(player));
    }
    std::ranges::sort(players, {}, &Player::id);
    return players;
}

Player World::find(PlayerId id) const { return handle(find_player(*state_, id)); }

PlayerId World::local_player() const { return state_->local_player; }

void World::after(Duration delay, std::function<void(Step&)> action) {
    if (state_->mode == Mode::resimulating || !action) return;
    state_->timers.emplace(tick() + std::max<std::int64_t>(1, ticks(delay)), std::move(action));
}

Result<> World::change_level(std::string_view name, std::span<const Actor> carried) {
    if (state_->side != Side::server)
        return failure(ErrorCode::not_allowed, "only the server changes the level");
    const auto& levels = state_->catalog->description.levels;
    const auto level = std::ranges::find(levels, name, &LevelInfo::name);
    if (level == levels.end())
        return failure(ErrorCode::bad_argument, fmt::format("there is no level {}", name));
    if (std::exchange(state_->changing_level, true))
        return failure(ErrorCode::not_allowed, "the level is changing already");
    enter_level(*state_,
                {state_->level.serial + 1, static_cast<std::uint32_t>(level - levels.begin())},
                carried);
    state_->changing_level = false;
    return {};
}

std::string_view World::level() const {
    const LevelInfo* level = current_level(*state_);
    return level != nullptr ? level->name : std::string_view{};
}

Actor World::placed(std::string_view name) const {
    const LevelInfo* level = current_level(*state_);
    if (level == nullptr) return {};
    const auto found = std::ranges::find(level->actors, name, &PlacedInfo::name);
    return find(
        placed_id(state_->level, static_cast<std::uint32_t>(found - level->actors.begin())));
}

double World::secret_roll() {
    std::array<std::uint8_t, sizeof(std::uint64_t)> bytes{};
    if (state_->entropy) state_->entropy(bytes);
    return static_cast<double>(std::bit_cast<std::uint64_t>(bytes) >> 11) * 0x1p-53;
}

void World::report(Error problem) { state_->report(problem.code, std::move(problem.message)); }

void World::on_problem(std::function<void(const Error&)> handler) {
    state_->on_problem = std::move(handler);
}

void World::set_context(TypeKey type, void* context) {
    std::erase_if(state_->contexts, [&](const auto& entry) { return entry.first == type; });
    state_->contexts.emplace_back(type, context);
}

void* World::context(TypeKey type) const {
    for (const auto& [key, context] : state_->contexts) {
        if (key == type) return context;
    }
    for (const ContextInfo& info : state_->catalog->description.contexts) {
        if (info.type == type) return info.object();
    }
    return nullptr;
}

Tick Step::tick() const { return state_->tick; }

float Step::seconds() const {
    return 1.0F / static_cast<float>(state_->catalog->options().tick_rate);
}

World& Step::world() const { return state_->facade; }

bool Step::resimulating() const { return state_->mode == Mode::resimulating; }

Tick Step::stamp() const { return state_->stamp.value_or(tick()); }

double Step::view_tick(Actor actor) const {
    const ActorRecord* record = Access::record(actor);
    if (record != nullptr && record == state_->acting && state_->command_view)
        return *state_->command_view;
    return static_cast<double>(tick().number) - (record != nullptr ? record->view_lag : 0);
}

PredictionKey Step::key() const { return state_->window.key; }

std::span<const Actor> Step::predicted() const {
    state_->predicted.clear();
    if (state_->list_predicted) state_->list_predicted(state_->predicted);
    std::ranges::sort(state_->predicted, {}, &Actor::id);
    return state_->predicted;
}

void Step::keep() {
    if (state_->stamp) state_->keep_command();
}

void Step::note(std::string_view kind, std::string_view name) {
    if (state_->on_side_effect) state_->on_side_effect(kind, name);
}

}  // namespace ft
