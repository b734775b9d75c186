#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/bit_set.hpp"
#include "core/cache.hpp"
#include "core/coding.hpp"
#include "world/catalog.hpp"

// All that a world holds, as plain data. The files beside this one each keep one part of it true.

namespace ft::detail {

struct PlayerRecord;
struct WorldState;
class CommandSink;
class PoseHistory;
class Overlays;

/// Before every tick, and far enough from the end of the range to subtract.
inline constexpr Tick never{-(std::int64_t{1} << 62)};

/// Who gave out an id. Its generation's low bits tell, so that the three can never collide.
enum class IdSource : std::uint8_t { server, level, client };

constexpr IdSource source_of(ActorId id) {
    if (id.generation % 2 == 1) return IdSource::server;
    return id.generation % 4 == 2 ? IdSource::level : IdSource::client;
}

constexpr std::uint64_t key_of(ActorId id) { return std::uint64_t{id.generation} << 32 | id.index; }

/// An edit reads only its first cache line, which ends before `id`.
struct alignas(cache_line) ActorRecord {
    /// A client suspends an actor whose end it has only predicted.
    enum class Stage : std::uint8_t { free, alive, suspended, ended };

    WorldState* world = nullptr;
    const ClassLayout* layout = nullptr;
    Value block;                ///< The header and the components.
    std::uint32_t life = 1;     ///< Counts the actors that have used this record.
    std::uint32_t touched = 0;  ///< One bit for each component edited since the last `retire`.
    std::uint32_t index = 0;
    Stage stage = Stage::free;
    Role role = Role::none;
    bool unnotified = false;
    bool dormant = false;
    bool torn_off = false;
    EndReason end_reason = EndReason::destroyed;
    std::optional<Placement> placement;
    ActorId id;

    Group group = Group::none;
    std::uint32_t switches = 0;
    PlayerRecord* controller = nullptr;
    PlayerRecord* predictor = nullptr;     ///< Whose prediction group it is in, on the server.
    std::vector<ActorRecord*> dependents;  ///< Attached to it or owned through it.
    std::optional<Tick> expiry;
    PredictionKey spawn_key;
    Tick born;  ///< When that key last spawned it.
    std::optional<Tick>
        unconfirmed_since;         ///< A predicted spawn that its client may not have matched yet.
    std::uint64_t replica = 0;     ///< The serial number of the one that feeds it, on a client.
    Tick predicted_until = never;  ///< The last tick whose prediction group held it, on a client.

    Value input;
    std::optional<Tick> press;  ///< The stamp of the press that this tick runs, if any.
    double view_lag = 0;        ///< In ticks, from the view that the input was made in to its tick.
    Value seen;                 ///< As the last notifications left it.
    FieldMask unseen = 0;       ///< The fields that may have been written since.
    Value drawn;                ///< As the current view shows it, if that differs.
    std::uint64_t drawn_frame = 0;

    [[nodiscard]] bool alive() const { return stage == Stage::alive; }
    Header& header() { return *static_cast<Header*>(block.at()); }
    [[nodiscard]] const Header& header() const { return *static_cast<const Header*>(block.at()); }
};

/// The id that a client gives an actor of its own. A predicted spawn answers to it for good.
inline ActorId client_id(const ActorRecord& actor) { return {actor.index, 4 * actor.life}; }

struct PlayerRecord {
    WorldState* world = nullptr;
    PlayerId id = PlayerId::none;  ///< None while the record is free.
    bool local = false;
    bool recorder = false;
    bool changed = false;  ///< In a way that conditions can see.
    Actor state;
    std::vector<Group> groups;
    std::vector<Viewpoint> viewpoints;
    std::vector<ActorRecord*> controlled;
    std::vector<ActorRecord*> predicted;  ///< The prediction group, in the order of ids.
    std::uint64_t views_clamped = 0;      ///< On its present connection.

    [[nodiscard]] bool is_in(Group group) const {
        return std::ranges::find(groups, group) != groups.end();
    }
};

/// A remote function that has been called here and is yet to be sent, or likewise an event, or the
/// receipt for an overlay, which has no message.
struct OutgoingCall {
    enum class Kind : std::uint8_t { call, event, receipt };

    Actor actor;
    const MessageLayout* rpc = nullptr;
    Buffer arguments;
    /// Whom the server's call is for, as things stood when it was made. Nothing is everybody.
    std::optional<std::vector<PlayerId>> audience;
    Kind kind = Kind::call;
    PredictionKey key;
    PlayerId predictor = PlayerId::none;  ///< The player whose key it is.
    Tick tick;

    [[nodiscard]] bool is_for(PlayerId player) const {
        return !audience || std::ranges::binary_search(*audience, player);
    }
};

/// The innermost prediction window.
struct Window {
    PredictionKey key;
    std::uint32_t dependents = 0;
    bool foreseen = true;  ///< Whether the acting player's client runs this too.

    PredictionKey next_dependent() { return key ? key.dependent(dependents++) : PredictionKey{}; }
};

/// Which level is loaded. The serial number tells two visits to one level apart.
struct LevelVisit {
    std::uint32_t serial = 0;  ///< Zero before the first.
    std::uint32_t index = 0;
};

enum class Side : std::uint8_t { server, client };

/// What the world is doing.
enum class Mode : std::uint8_t { idle, ticking, resimulating };

struct WorldState {
    WorldState(std::unique_ptr<const Catalog> game, Side world_side)
        : catalog(std::move(game)), side(world_side) {}

    std::unique_ptr<const Catalog> catalog;
    World facade{*this};
    Step step{*this};
    Side side;
    Mode mode = Mode::idle;
    Tick tick;
    std::optional<Tick> stamp;
    std::optional<double> command_view;
    ActorRecord* acting = nullptr;  ///< Whose command, input or predicted tick is running.
    Window window;

    std::vector<std::unique_ptr<ActorRecord>> actors;
    std::vector<std::uint32_t> free_actors;
    std::unordered_map<std::uint64_t, ActorRecord*> by_id;  ///< Those not at their id's index.
    BitSet ticking;
    BitSet driven;
    BitSet rewound;          ///< Those whose poses have a history.
    std::vector<Actor> due;  ///< Scratch space for a phase.
    std::deque<Value> discarded_edits;
    Actor game_state;
    std::vector<Actor> keyed_spawns;  ///< Spawned in a prediction window that is still undecided.
    std::uint64_t frame = 0;
    double seen_tick = 0;            ///< Of the view that a client's player is acting on.
    Tick group_tick = never;         ///< Of the last prediction group that a client took in.
    std::int64_t send_interval = 1;  ///< The most ticks from one of the server's sends to the next.
    /// On a client, makes or remakes a spawn that the server will make too.
    std::function<Actor(const ClassLayout&, PredictionKey, std::span<const Initial>)> predict_spawn;

    /// On a client, appends the actors that it predicts.
    std::function<void(std::vector<Actor>&)> list_predicted;
    std::vector<Actor> predicted;  ///< What `Step::predicted` last gave.
    /// Hears of each `Step::note`, while somebody checks that predictions are complete.
    std::function<void(std::string_view kind, std::string_view name)> on_side_effect;
    std::function<void(std::span<std::uint8_t>)> entropy;  ///< On the server.

    // What has happened since the last `retire`.
    std::vector<ActorRecord*> touched;
    std::vector<ActorRecord*> ended;

    std::vector<Actor> unnotified;
    std::vector<Actor> referrers;   ///< Those with a notifying reference.
    std::vector<Value> old_values;  ///< For each class, room for what notifications are given.
    BitWriter scratch;              ///< For the length of a call that runs no game code but codecs.
    bool population_changed = false;

    std::deque<PlayerRecord> players;
    std::unordered_map<PlayerId, PlayerRecord*> players_by_id;
    PlayerId local_player = PlayerId::none;
    std::uint32_t players_so_far = 0;

    LevelVisit level;
    bool changing_level = false;
    std::multimap<Tick, std::function<void(Step&)>> timers;
    std::set<std::pair<Tick, std::uint32_t>> expiries;

    std::vector<OutgoingCall> outbox;
    /// Refuses a call whose bytes would not fit in the queue to the server, on a client.
    std::function<Result<>(const OutgoingCall&)> send_to_server;
    CommandSink* commands = nullptr;
    std::function<void()> keep_command;  ///< See `Step::keep`.
    PoseHistory* pose_history = nullptr;
    Overlays* overlays = nullptr;  ///< On a client.

    std::function<void(const Error&)> on_problem;
    std::vector<Error>* problem_list = nullptr;  ///< A test bed's, whatever the handler is.
    std::set<std::string> problems;
    std::vector<std::pair<TypeKey, void*>> contexts;

    void report(ErrorCode code, std::string message);

    /// Whether somebody looks at this world, so that notifications have a use.
    [[nodiscard]] bool shows() const {
        return side == Side::client || local_player != PlayerId::none;
    }
};

/// Opens the public handles, for the library.
struct Access {
    static Actor actor(ActorRecord& record, bool drawn) {
        Actor actor;
        actor.record_ = &record;
        actor.life_ = record.life;
        actor.drawn_ = drawn;
        return actor;
    }

    static Player player(PlayerRecord& record) {
        Player player;
        player.record_ = &record;
        player.id_ = record.id;
        return player;
    }

    static ActorRecord* record(const Actor& actor) {
        return actor.record_ != nullptr && actor.record_->life == actor.life_ ? actor.record_
                                                                              : nullptr;
    }

    /// Without a look at the record, which may be another actor's by now.
    static const ActorRecord* last_record(const Actor& actor) { return actor.record_; }

    static PlayerRecord* record(const Player& player) {
        return player.record_ != nullptr && player.record_->id == player.id_ ? player.record_
                                                                             : nullptr;
    }

    static void* edit(const Actor& actor, TypeKey component) {
        return actor.edit(component, false);
    }

    static WorldState& state(const World& world) { return *world.state_; }
    static WorldState& state(const Step& step) { return *step.state_; }
};

inline Actor handle(ActorRecord& record) { return Access::actor(record, false); }
inline Actor handle(ActorRecord* record) { return record != nullptr ? handle(*record) : Actor{}; }
inline Player handle(PlayerRecord& record) { return Access::player(record); }
inline Player handle(PlayerRecord* record) {
    return record != nullptr ? handle(*record) : Player{};
}

/// Null unless the handle is true.
inline ActorRecord* living(const Actor& actor) {
    ActorRecord* record = Access::record(actor);
    return record != nullptr && record->alive() ? record : nullptr;
}

ActorRecord* find_actor(const WorldState& world, ActorId id);
/// The same, or one of the server's whose end this client has predicted.
ActorRecord* find_even_suspended(const WorldState& world, ActorId id);
PlayerRecord* find_player(const WorldState& world, PlayerId id);

/// The role that this viewer's copy has.
inline Role role_for(const ActorRecord& actor, const PlayerRecord& viewer) {
    if (actor.predictor == &viewer) return Role::autonomous_proxy;
    return std::min(actor.header().remote_role, Role::simulated_proxy);
}

/// Marks a component as edited. Component 0 also stands for all that relevancy depends on.
/// Notifications will look for changes in `fields`.
inline void touch(ActorRecord& actor, std::uint32_t component, FieldMask fields = ~FieldMask{0}) {
    if (actor.touched == 0) actor.world->touched.push_back(&actor);
    actor.touched |= 1U << component;
    if (actor.world->shows() && actor.seen) [[unlikely]] {
        actor.unseen |= fields;
        if ((fields & actor.layout->notifying) != 0 && !std::exchange(actor.unnotified, true))
            actor.world->unnotified.push_back(handle(actor));
    }
}

/// The actor's components, as the current view draws them or as they are.
inline const Value& shown_block(const ActorRecord& actor, bool drawn) {
    return drawn && actor.drawn && actor.drawn_frame == actor.world->frame ? actor.drawn
                                                                           : actor.block;
}

}  // namespace ft::detail
