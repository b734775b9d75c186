#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "foretick/session/test_bed.hpp"

/// The game of the tests of events.
namespace gunplay {

using namespace std::chrono_literals;
using ft::Verdict;
using Verdicts = std::vector<Verdict>;

struct Gun {
    int shots = 0;
    int nudges = 0;
    ft::Tick fuse;  // When the delayed bang is due.
    std::uint64_t fuse_key = 0;
};

/// Only the server knows these, so they make clients mispredict.
struct Secret {
    bool jammed = false;
    bool muffled = false;
};

struct Trigger {
    bool pulled = false;
    int tapped = 0;
};

struct Fire {
    int sound = 0;  // A negative one is rejected everywhere.
    int delay = 0;
    int bangs = 1;
    ft::ActorId at;
    bool throws = false;
};

struct Bang {
    int sound = 0;
};
struct Whisper {};
struct Speech {
    std::string text;
};

struct Played {
    int sound;
    ft::ActorId actor;
    int shots;
    Verdicts verdicts;
};

struct Log {
    std::vector<Played> played;
    int whispers = 0;
    int simulations = 0;
    bool in_command = false;

    [[nodiscard]] std::vector<int> sounds() const {
        std::vector<int> sounds(played.size());
        std::ranges::transform(played, sounds.begin(), &Played::sound);
        return sounds;
    }
};

inline constexpr int fuse_sound = 77;
inline constexpr int trigger_sound = 88;

inline Verdict fire(ft::Actor hero, const Fire& fire, ft::Step& step) {
    Log& log = *step.world().context<Log>();
    ++log.simulations;
    ++hero.edit<Gun>().shots;
    log.in_command = true;
    if (fire.delay > 0) {
        hero.edit<Gun>().fuse = step.tick() + fire.delay;
        hero.edit<Gun>().fuse_key = ft::ScopedPredictionWindow(step).key().current;
    } else if (!hero.get<Secret>().muffled) {
        for (int i = 0; i < fire.bangs; ++i)
            (fire.at ? step.world().find(fire.at) : hero).emit(Bang{fire.sound});
    }
    if (fire.throws) step.world().spawn("Grenade");
    log.in_command = false;
    return hero.get<Secret>().jammed || fire.sound < 0 ? Verdict{7} : Verdict::accepted;
}

/// Carries a key across a wait, as an ability does.
inline void burn_fuses(ft::Step& step) {
    for (const ft::Actor hero : step.actors<Gun>()) {
        const Gun& gun = hero.get<Gun>();
        if (gun.fuse_key == 0 || gun.fuse != step.tick() || hero.get<Secret>().muffled) continue;
        const ft::ScopedPredictionWindow window(step, ft::PredictionKey{gun.fuse_key}, hero);
        hero.emit(Bang{fuse_sound});
    }
}

inline void hear(ft::Actor actor, const Bang& bang, const ft::Prediction& outcome) {
    Log& log = *actor.world().context<Log>();
    EXPECT_FALSE(log.in_command);
    log.played.push_back({bang.sound, actor.id(), actor.get<Gun>().shots});
    const auto note = [&log, index = log.played.size() - 1](Verdict verdict) {
        log.played[index].verdicts.push_back(verdict);
    };
    outcome.on_accepted([note] { note(Verdict::accepted); }).on_rejected(note);
}

inline ft::Game make_game(bool reliable = true) {
    ft::Game game({.name = "events"});
    game.component<Gun>("Gun")
        .field("shots", &Gun::shots)
        .field("nudges", &Gun::nudges)
        .field("fuse", &Gun::fuse)
        .field("fuse_key", &Gun::fuse_key);
    game.component<Secret>("Secret");
    game.input<Trigger>()
        .field("pulled", &Trigger::pulled)
        .field("tapped", &Trigger::tapped, ft::Range{0, 2}, ft::press);
    game.command<Fire>("Fire")
        .field("sound", &Fire::sound)
        .field("delay", &Fire::delay)
        .field("bangs", &Fire::bangs)
        .field("at", &Fire::at)
        .field("throws", &Fire::throws);
    game.event<Bang>("Bang", {.reliable = reliable}).field("sound", &Bang::sound);
    game.event<Whisper>("Whisper", {.when = ft::when::owner});
    game.actor<Gun, Secret>("Hero", {.visible = ft::when::owner || !ft::when::switched("hidden")})
        .on_input([](ft::Actor hero, const Trigger& trigger, ft::Step& /*step*/) {
            if (trigger.pulled) hero.emit(Bang{trigger_sound});
            if (trigger.tapped != 0) hero.emit(Bang{trigger.tapped});
            if (trigger.tapped == 2) ++hero.edit<Gun>().shots;
        })
        .on_command(fire)
        .on_event(hear)
        .on_event([](ft::Actor hero, const Whisper& /*whisper*/) {
            ++hero.world().context<Log>()->whispers;
        });
    game.actor<Gun>("Grenade", {.remote_role = ft::Role::autonomous_proxy})
        .on_event(hear)
        .on_tick([](ft::Actor grenade, ft::Step& /*step*/) {
            const int age = ++grenade.edit<Gun>().shots;
            if (age == 2 || age == 30) grenade.emit(Bang{age});
            if (age == 30) grenade.destroy();
        });
    game.system(ft::Phase::abilities, burn_fuses);
    return game;
}

struct Guest {
    explicit Guest(ft::TestBed& bed) : client(bed.join()), hero(bed.world().spawn("Hero")) {
        client.world().set_context(log);
        bed.player(client).control(hero);
    }

    // NOLINTNEXTLINE(modernize-use-nodiscard): keeping a prediction is optional.
    ft::Prediction fire(const Fire& fire) const { return client.pawn().command(fire); }

    Log log;
    ft::Client& client;
    ft::Actor hero;  // The server's.
};

struct Match {
    explicit Match(ft::TestBedOptions options = {}, bool reliable = true)
        : bed(make_game(reliable), with_latency(std::move(options))) {
        bed.world().set_context(log);
        bed.run(1s);
    }

    static ft::TestBedOptions with_latency(ft::TestBedOptions options) {
        options.link.latency = 100ms;
        options.encrypted = false;
        return options;
    }

    Log log;
    ft::TestBed bed;
    Guest owner{bed};
    Guest other{bed};
};

}  // namespace gunplay
