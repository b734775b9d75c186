// Plays random games with random edits on random bad links, and checks on every tick that clients
// keep the six guarantees of docs/replication.md. The checks use only a plain model of the game.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <set>

#include "guarantees/chronicle.hpp"

namespace ft::test {
namespace {

using namespace std::chrono_literals;

constexpr int played_ticks = 200;
constexpr std::size_t most_actors = 12;

Faults random_faults(Random& random) {
    return {.latency = from_seconds(random.between(0, 0.15)),
            .jitter = from_seconds(random.between(0, 0.02)),
            .loss = random.between(0, 0.3),
            .burst = random.between(1, 4),
            .duplicates = random.between(0, 0.1),
            .reordering = random.between(0, 0.2),
            .bits_per_second = random.chance(0.3) ? 48'000.0 : 0.0};
}

class Match {
public:
    explicit Match(std::uint64_t seed)
        : random_(seed),
          game_(random_, listeners_, favoured_),
          chronicle_(game_),
          bed_(game_.game, {.seed = seed,
                            .server = {.motion_stream = random_.chance(0.8) ? MotionStream::on
                                                                            : MotionStream::off},
                            .encrypted = false,
                            .updates_per_tick = 1}) {
        bed_.server().on_join([](Player player) { player.view_from({Viewpoint{}}); });
        listeners_.changed = [this](Actor actor, Field field, const Thing& old) {
            check_notification(actor, field, old);
        };
        listeners_.pinged = [this](Actor actor, const Ping& ping, bool reliable) {
            check_call(actor, ping, reliable);
        };
    }

    void play() {
        for (int tick = 0; tick < played_ticks && !testing::Test::HasFailure(); ++tick) {
            if (tick == 0 || tick == 1 || tick == played_ticks / 2) add_watcher();
            for (const auto& [actor, velocity] : movers_) move(actor, velocity);
            for (std::uint32_t left = random_.below(5); left > 0; --left) meddle();
            step();
        }
    }

    void settle() {
        for (const Actor& actor : actors_) actor.set_dormant(false);
        for (const auto& [id, watcher] : watchers_)
            bed_.link(*watcher.client).set_faults({.latency = 10ms}, {.latency = 10ms});
        for (int tick = 0; tick < 10 && !testing::Test::HasFailure(); ++tick) step();
        bed_.run(12s);
        for (const auto& [id, watcher] : watchers_) check_settled(id, watcher);
        const Result<> converged = bed_.converged();
        EXPECT_TRUE(converged) << converged.error().message;
        for (const Error& problem : bed_.problems()) {
            EXPECT_NE(problem.message.find("Thing.blob is too large to be predicted"),
                      std::string::npos)
                << problem.message;
        }
    }

    std::uint64_t states_checked = 0;
    std::uint64_t calls_checked = 0;

private:
    struct Copy {
        Actor actor;
        Tick shown;
        Thing notified;
    };

    struct Watcher {
        Client* client = nullptr;
        std::map<ActorId, Copy> copies;
        std::uint32_t last_serial = 0;
        std::set<std::uint32_t> pings;
        std::map<std::uint32_t, ActorId> owed;  // Reliable calls that must arrive.
    };

    template <class T>
    const T& any(const std::vector<T>& choices) {
        return choices[random_.below(static_cast<std::uint32_t>(choices.size()))];
    }

    void add_watcher() {
        Client& client = bed_.add_client();
        while (!client.playing()) step();
        bed_.link(client).set_faults(random_faults(random_), random_faults(random_));
        watchers_[client.world().local_player()].client = &client;
    }

    void move(Actor actor, glm::vec2 velocity) {
        if (!actor) return;
        Thing& thing = actor.edit<Thing>();
        thing.place += velocity;
        thing.drift += glm::vec3(velocity * 8.0F, 0);
        thing.count = (thing.count + 3) % 1024;
    }

    void meddle() {
        std::erase_if(actors_, [](const Actor& actor) { return !actor; });
        if (actors_.empty() || (actors_.size() < most_actors && random_.chance(0.15))) {
            actors_.push_back(bed_.world().spawn(any(game_.classes).name));
        }
        const Actor actor = any(actors_);
        const Player player = any(bed_.world().players());
        const Group group{random_.below(3)};
        switch (random_.below(24)) {
            case 0: destroy(actor); break;
            case 1: actor.set_owner(random_.chance(0.7) ? player : Player{}); break;
            case 2: player.control(actor); break;
            case 3: player.release(actor); break;
            case 4: actor.set_group(groups_[actor.id()] = group); break;
            case 5: player.is_in(group) ? player.leave(group) : player.join(group); break;
            case 6: favoured_ = player.id(); break;
            case 7: actor.set_dormant(random_.chance(0.3)); break;
            case 8:
            case 9:
                movers_.emplace_back(actor,
                                     glm::vec2(random_.below(3), random_.below(3)) * 0.25F - 0.25F);
                break;
            case 10:
                std::erase_if(movers_, [&](const auto& mover) { return mover.first == actor; });
                break;
            case 11:
            case 12: call(actor); break;
            default: scribble(actor.edit<Thing>(), random_, bed_.world().tick(), any(actors_).id());
        }
    }

    void call(Actor actor) {
        const Ping ping{bed_.world().tick() + 1, ++serial_};
        if (random_.chance(0.3)) {
            EXPECT_TRUE(actor.call(LossyPing{ping}));
        } else {
            EXPECT_TRUE(actor.call(ping));
            calls_.emplace_back(actor.id(), ping.serial);
        }
        if (random_.chance(0.2)) destroy(actor);
    }

    void destroy(Actor actor) {
        actor.destroy();
        dying_.push_back(actor);
    }

    [[nodiscard]] Sight sight(Actor actor, Player player) {
        const Thing& thing = actor.get<Thing>();
        const ClassRule& rule =
            *std::ranges::find(game_.classes, actor.class_name(), &ClassRule::name);
        const Situation situation{actor.owner() == player.id(), player.is_in(groups_[actor.id()]),
                                  thing.open, player.id() == favoured_};
        Sight sight{.member = std::ranges::count(player.controlled(), actor) != 0};
        sight.visible = sight.member || rule.visible.holds(situation);
        const bool in_range =
            rule.radius == 0 || thing.place.x * thing.place.x + thing.place.y * thing.place.y <=
                                    rule.radius * rule.radius;
        sight.wanted = sight.visible && (situation.owner || in_range);
        for (std::size_t i = 0; i < field_count; ++i)
            sight.allowed[i] = game_.fields[i].rule.holds(situation);
        return sight;
    }

    void record(Actor actor) {
        Chronicle::Moment moment{bed_.world().tick(), actor.get<Thing>()};
        for (const Player& player : bed_.world().players()) {
            const Sight& seen = moment.sights[player.id()] = sight(actor, player);
            const auto watcher = watchers_.find(player.id());
            if (watcher == watchers_.end()) continue;
            // Concealment takes the calls that have not run with it.
            if (!seen.visible)
                std::erase_if(watcher->second.owed,
                              [&](const auto& owed) { return owed.second == actor.id(); });
            for (const auto& [called, serial] : calls_) {
                if (called == actor.id() && seen.wanted) watcher->second.owed[serial] = called;
            }
        }
        chronicle_.record(actor.id(), std::move(moment));
    }

    void record_tick() {
        for (const Actor& actor : actors_) {
            if (actor) record(actor);
        }
        for (const Actor& actor : std::exchange(dying_, {})) record(actor);
        calls_.clear();
    }

    void step() {
        bed_.world().after({}, [this](Step& /*step*/) { record_tick(); });
        bed_.run_ticks(1);
        for (auto& [id, watcher] : watchers_) check_states(id, watcher);
    }

    static Copy& copy_of(Watcher& watcher, Actor actor) {
        Copy& copy = watcher.copies[actor.id()];
        if (copy.actor != actor) copy = {actor};
        return copy;
    }

    /// The fields that arrive together with each other: all but the blob, which may travel alone,
    /// and on a predicted actor those of the group.
    [[nodiscard]] Fields atomic_fields(bool member) const {
        Fields fields{};
        for (std::size_t i = 0; i < field_count; ++i)
            fields[i] = i != blob && (!member || game_.fields[i].predicted);
        return fields;
    }

    [[nodiscard]] bool was_ever_member(ActorId actor, PlayerId viewer) const {
        return std::ranges::any_of(chronicle_.life(actor), [&](const Chronicle::Moment& moment) {
            return moment.sights.contains(viewer) && moment.sights.at(viewer).member;
        });
    }

    void check_states(PlayerId id, Watcher& watcher) {
        ASSERT_TRUE(watcher.client->playing()) << watcher.client->disconnected()->message();
        std::optional<std::vector<Tick>> group_ticks;
        for (const Actor actor : watcher.client->world().actors<Thing>()) {
            SCOPED_TRACE(testing::Message()
                         << "tick " << bed_.world().tick().number << ", actor " << actor.id().index
                         << "." << actor.id().generation << ", player " << static_cast<int>(id));
            const Thing& thing = actor.get<Thing>();
            Copy& copy = copy_of(watcher, actor);
            ASSERT_EQ(chronicle_.leak(actor.id(), id, thing), std::nullopt)
                << "it shows a value that it may not see"
                << chronicle_.chart(actor.id(), id, thing);
            const bool member = was_ever_member(actor.id(), id);
            const std::vector<Tick> ticks =
                chronicle_.ticks_shown(actor.id(), id, thing, atomic_fields(member), copy.shown);
            ASSERT_FALSE(ticks.empty())
                << "its fields are of no one tick, or have gone back before " << copy.shown.number
                << chronicle_.chart(actor.id(), id, thing);
            copy.shown = ticks.front();
            ++states_checked;
            check_notified(copy);
            if (actor.role() != Role::autonomous_proxy) continue;
            if (!group_ticks) group_ticks = ticks;
            std::erase_if(*group_ticks,
                          [&](Tick tick) { return !std::ranges::binary_search(ticks, tick); });
            ASSERT_FALSE(group_ticks->empty()) << "the prediction group is of no one tick";
        }
    }

    /// The thing as notifications tell of it: a reference that does not resolve is empty.
    static Thing as_notified(Actor actor) {
        Thing thing = actor.get<Thing>();
        thing.other = actor.world().find(thing.other).id();
        return thing;
    }

    static void check_notified(const Copy& copy) {
        const Thing shown = as_notified(copy.actor);
        for (std::size_t i = 0; i < field_count; ++i) {
            EXPECT_TRUE(Chronicle::same(static_cast<Field>(i), copy.notified, shown))
                << "field " << i << " changed unnotified";
        }
    }

    void check_notification(Actor actor, Field field, const Thing& old) {
        Copy& copy = copy_of(watchers_[actor.world().local_player()], actor);
        const Thing shown = as_notified(actor);
        EXPECT_TRUE(Chronicle::same(field, old, copy.notified))
            << "the old value is not the last one notified";
        EXPECT_FALSE(Chronicle::same(field, old, shown)) << "a notification without a change";
        for (std::size_t earlier = 0; earlier < field; ++earlier) {
            EXPECT_TRUE(Chronicle::same(static_cast<Field>(earlier), copy.notified, shown))
                << "out of declaration order";
        }
        each_field([&](Field each, const char* /*name*/, auto member, const auto& /*quantiser*/) {
            if (each == field) copy.notified.*member = shown.*member;
        });
    }

    void check_call(Actor actor, const Ping& ping, bool reliable) {
        const PlayerId id = actor.world().local_player();
        if (id == PlayerId::none) return;  // The server runs its own multicasts.
        Watcher& watcher = watchers_[id];
        ++calls_checked;
        EXPECT_TRUE(actor) << "a call ran after its actor's removal";
        EXPECT_TRUE(watcher.pings.insert(ping.serial).second) << "a call ran twice";
        EXPECT_TRUE(!reliable || std::exchange(watcher.last_serial, ping.serial) < ping.serial)
            << "reliable calls out of order";
        const Fields fields = atomic_fields(was_ever_member(actor.id(), id));
        EXPECT_FALSE(
            chronicle_.ticks_shown(actor.id(), id, actor.get<Thing>(), fields, ping.tick).empty())
            << "call " << ping.serial << " ran before its actor's state of tick "
            << ping.tick.number << chronicle_.chart(actor.id(), id, actor.get<Thing>());
        const auto moment =
            std::ranges::find(chronicle_.life(actor.id()), ping.tick, &Chronicle::Moment::tick);
        EXPECT_TRUE(moment->sights.at(id).visible) << "a call came from a concealed actor";
    }

    void check_settled(PlayerId id, const Watcher& watcher) {
        std::size_t wanted = 0;
        for (const Actor& actor : actors_) {
            const Sight seen = actor ? sight(actor, bed_.world().find(id)) : Sight{};
            if (!seen.wanted) continue;
            ++wanted;
            const Actor copy = watcher.client->world().find(actor.id());
            ASSERT_TRUE(copy) << "a relevant actor never arrived";
            for (std::size_t i = 0; i < field_count; ++i) {
                const Thing expected = seen.allowed[i] ? actor.get<Thing>() : Thing{};
                if (!seen.allowed[i] && !game_.fields[i].resets) continue;
                EXPECT_TRUE(Chronicle::same(static_cast<Field>(i), copy.get<Thing>(), expected))
                    << "field " << i << " of actor " << actor.id().index << " never settled"
                    << chronicle_.chart(actor.id(), id, copy.get<Thing>());
            }
        }
        EXPECT_EQ(watcher.client->world().actors<Thing>().count(), wanted);
        for (const auto& [serial, actor] : watcher.owed)
            EXPECT_TRUE(watcher.pings.contains(serial))
                << "reliable call " << serial << " was lost";

        const ConnectionStats before = watcher.client->stats().connection;
        bed_.run(1s);
        const ConnectionStats after = watcher.client->stats().connection;
        constexpr std::uint64_t header_bytes = 7;
        EXPECT_LE(after.bytes_received - before.bytes_received,
                  header_bytes * (after.packets_received - before.packets_received));
    }

    Random random_;
    Listeners listeners_;
    PlayerId favoured_ = PlayerId::none;
    RandomGame game_;
    Chronicle chronicle_;
    std::map<PlayerId, Watcher> watchers_;
    TestBed bed_;
    std::vector<Actor> actors_;
    std::vector<Actor> dying_;
    std::vector<std::pair<Actor, glm::vec2>> movers_;
    std::map<ActorId, Group> groups_;
    std::vector<std::pair<ActorId, std::uint32_t>> calls_;
    std::uint32_t serial_ = 0;
};

std::uint64_t setting(const char* name, std::uint64_t otherwise) {
    const char* text = std::getenv(name);
    return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

TEST(Guarantees, HoldInRandomGamesOnBadLinks) {
    const std::uint64_t first = setting("FORETICK_FIRST_SEED", 1);
    const std::uint64_t seeds = setting("FORETICK_SEEDS", 25);
    std::uint64_t states = 0;
    std::uint64_t calls = 0;
    for (std::uint64_t seed = first; seed < first + seeds && !HasFailure(); ++seed) {
        SCOPED_TRACE("FORETICK_FIRST_SEED=" + std::to_string(seed));
        Match match(seed);
        match.play();
        if (!HasFailure()) match.settle();
        states += match.states_checked;
        calls += match.calls_checked;
    }
    EXPECT_GT(states, 200 * seeds);
    EXPECT_GT(calls, 3 * seeds);
}

}  // namespace
}  // namespace ft::test
