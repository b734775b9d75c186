#include "abilities/prediction.hpp"

// Unreal's flows: policies, activation and ending.

namespace ft::test::predicted {
namespace {

AbilityRule channel(AbilityPolicy policy = AbilityPolicy::local_predicted,
                    AbilitySecurity security = AbilitySecurity::client_or_server) {
    return {.name = "Channel",
            .policy = policy,
            .security = security,
            .steps = {{Kind::cue, "Cue.Cast"}, wait_for(3s)}};
}

/// Who runs the ability 2 ticks after the request, and who a second after it.
std::string outcome_of(Duel& duel, const Prediction& request) {
    const auto runners = [&] {
        const bool client = duel.mine().active("Channel");
        return duel.truth().active("Channel") ? (client ? "both" : "server")
                                              : (client ? "client" : "nobody");
    };
    duel.predict(2);
    const std::string at_once = runners();
    duel.bed.run(1s);
    return fmt::format("{}: {}, {}", to_string(request.verdict().value()), at_once, runners());
}

struct PolicyOutcomes {
    AbilityPolicy policy;
    const char* start;
    const char* stop;
    const char* unstopped;
};

void check_outcomes(const PolicyOutcomes& row, AbilitySecurity security, bool cancels) {
    SCOPED_TRACE(fmt::format("policy {}, security {}, cancels {}", static_cast<int>(row.policy),
                             static_cast<int>(security), cancels));
    const bool local = row.policy == AbilityPolicy::local_only;
    const bool free = local || security == AbilitySecurity::client_or_server;
    const bool may_start = free || security == AbilitySecurity::server_only_termination;
    const bool may_stop = free || security == AbilitySecurity::server_only_execution;
    const std::string forbidden = "not for a client to ask: ";

    Duel duel(rules_with({.abilities = {channel(row.policy, security)}}));
    EXPECT_EQ(outcome_of(duel, duel.mine().activate("Channel")),
              may_start ? row.start : forbidden + "nobody, nobody");
    if (!may_start) duel.truth().activate("Channel");
    duel.bed.run(500ms);
    EXPECT_EQ(
        outcome_of(duel, cancels ? duel.mine().cancel("Channel") : duel.mine().end("Channel")),
        may_stop ? row.stop : forbidden + row.unstopped);
    if (!may_stop) cancels ? duel.truth().cancel("Channel") : duel.truth().end("Channel");
    duel.bed.run(4s);

    const Lines told{"start Channel", cancels ? "cancelled Channel" : "ended Channel"};
    EXPECT_EQ(heard_by_server(duel), local ? Lines{} : told);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Channel"),
              row.policy == AbilityPolicy::server_only ? Lines{} : told);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Cast"});
    EXPECT_EQ(heard_by(duel, duel.observer), local ? Lines{} : Lines{"burst Cue.Cast"});
    expect_agreement(duel);
}

TEST(PredictedPolicies, EachWithEachSecurityForStartEndAndCancel) {
    const std::vector<PolicyOutcomes> table{
        {AbilityPolicy::local_predicted, "accepted: client, both", "accepted: server, nobody",
         "both, both"},
        {AbilityPolicy::local_only, "accepted: client, client", "accepted: nobody, nobody", ""},
        {AbilityPolicy::server_only, "accepted: nobody, server", "accepted: server, nobody",
         "server, server"},
        {AbilityPolicy::server_initiated, "accepted: nobody, both", "accepted: server, nobody",
         "both, both"}};
    for (const PolicyOutcomes& row : table) {
        for (const AbilitySecurity security :
             {AbilitySecurity::client_or_server, AbilitySecurity::server_only_execution,
              AbilitySecurity::server_only_termination, AbilitySecurity::server_only}) {
            check_outcomes(row, security, false);
            check_outcomes(row, security, true);
        }
    }
}

TEST(PredictedPolicies, TheOwnerHearsOnceOfWhatTheServerStartedEvenIfItIsOver) {
    for (std::uint64_t seed = 1; seed <= 12; ++seed) {
        const Duration length = std::array{0ms, 20ms, 200ms, 1000ms}.at(seed % 4);
        Lines payloads;
        const auto listen = [&](const AbilityChange& it) {
            if (it.ending || it.actor.role() == Role::authority) return;
            payloads.push_back(fmt::format("{} {:g}", it.event, it.payload.magnitude));
        };
        Duel duel(
            rules_with({.abilities = {{.name = "Flinch",
                                       .policy = AbilityPolicy::server_initiated,
                                       .triggers = {{"Event.Hurt"}},
                                       .steps = {wait_for(length), {Kind::cue, "Cue.Hit"}}}}}),
            [&](Game& game) { describe_abilities(game).on_ability(listen); }, over(stormy, seed));
        duel.truth().send_event("Event.Hurt", {.magnitude = 12});
        duel.bed.run(3s);
        SCOPED_TRACE(seed);
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Flinch"),
                  (Lines{"start Flinch", "ended Flinch"}));
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Hit"});
        EXPECT_EQ(payloads, Lines{"Event.Hurt 12"});
        expect_agreement(duel);
    }
}

AbilityRule spell() {
    return {.name = "Spell",
            .cost = {{"Mana", 20}},
            .cooldown = 5s,
            .tags = {"Spell"},
            .blocked_by = {"State.Stunned"},
            .owns = {"State.Casting"},
            .steps = {{Kind::montage, "Wave"},
                      {Kind::apply, "Ward"},
                      {Kind::apply, "Point"},
                      wait_for(1s),
                      {Kind::apply, "Point"}}};
}

std::string traces_of_spell(AbilitySystem hero) {
    return fmt::format(
        "mana {:g}, score {:g}, tags {}, effects {}, cooling {}, montage {}, runs {}",
        hero.attribute("Mana"), hero.attribute("Score"),
        hero.tag_count("State.Casting") + hero.tag_count("State.Warded"), hero.stacks("Ward"),
        hero.cooldown("Spell").left > 0s, hero.montage().has_value(), hero.active("Spell"));
}

constexpr const char* casting =
    "mana 80, score 1, tags 2, effects 1, cooling true, montage true, runs true";
constexpr const char* untouched =
    "mana 100, score 0, tags 0, effects 0, cooling false, montage false, runs false";

TEST(PredictedActivation, ShowsAtOnceAndTheServersVersionTakesOverUnseen) {
    Prediction outcome;
    Duel duel(rules_with({.abilities = {spell()}}), [&](Game& game) {
        describe_abilities(game).on_ability([&](const AbilityChange& it) {
            if (!it.ending && it.actor.role() != Role::authority) outcome = it.outcome;
        });
    });
    Lines fired;
    note_delegates(duel.mine().activate("Spell"), fired);
    duel.predict();
    EXPECT_EQ(traces_of_spell(duel.truth()), untouched);
    EXPECT_TRUE(outcome.key());
    EXPECT_EQ(outcome.verdict(), std::nullopt);
    for (int tick = 0; tick < 49; ++tick) {
        duel.predict();
        ASSERT_EQ(traces_of_spell(duel.mine()), casting) << tick;
    }
    EXPECT_EQ(traces_of_spell(duel.truth()), casting);
    EXPECT_EQ(outcome.verdict(), Verdict::accepted);
    EXPECT_EQ(fired, (Lines{"accepted", "caught up"}));
    duel.bed.run(3s);
    expect_no_correction(duel);
}

TEST(PredictedActivation, IsWhollyGoneWhenItsRejectionIsTold) {
    Lines montages;
    Duel duel(rules_with({.abilities = {spell()}}), [&](Game& game) {
        describe_abilities(game).on_montage([&](const MontageChange& it) {
            montages.emplace_back(it.kind == MontageChange::Kind::started ? "started" : "stopped");
        });
    });
    duel.truth().apply("Stun");
    Lines fired;
    const Prediction cast = duel.mine().activate("Spell");
    note_delegates(cast, fired);
    cast.on_rejected([&](Verdict) { fired.push_back(traces_of_spell(duel.mine())); });
    duel.predict();
    EXPECT_EQ(traces_of_spell(duel.mine()), casting);
    duel.bed.run(3s);
    EXPECT_EQ(fired, (Lines{"blocked", untouched, "caught up"}));
    EXPECT_EQ(montages, (Lines{"started", "stopped"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Spell"), (Lines{"start Spell", "rejected Spell"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "off"), Lines{"off Cue.Ward"});
    expect_agreement(duel);
}

TEST(PredictedActivation, ThatFailsOnTheClientIsNeverSent) {
    Duel duel(rules_with({.abilities = {spell()}}));
    duel.truth().set_base("Mana", 19);
    duel.settle();
    const Prediction cast = duel.mine().activate("Spell");
    duel.predict();
    EXPECT_EQ(cast.verdict(), refusal::cost);
    EXPECT_EQ(duel.owner.stats().commands_sent, 0);
    EXPECT_EQ(heard_by(duel, duel.owner), Lines{});
}

/// Waits for an event that only the server could send.
struct Vigil {
    Next begin(Run& run) {
        say(run, fmt::format("key {:x}", run.step().key().current));
        return run.wait_event("Event.Hurt");
    }
    void over(Run& run, AbilityEnding /*ending*/) {
        say(run, fmt::format("over on {} under {:x}", run.tick().number, run.step().key().current));
        run.cue("Cue.Cast");
    }
};

void describe_vigil(Game& game) {
    ability<Vigil>(game, "Vigil").step("begin", &Vigil::begin).on_end(&Vigil::over);
}

TEST(PredictedEnding, ByTheClientHappensOnItsTickAndOnceOnEachSide) {
    for (const bool cancels : {false, true}) {
        Duel duel(rules_with({.abilities = {{.name = "Vigil"}}}), describe_vigil);
        listen_to_steps(duel);
        duel.mine().activate("Vigil");
        duel.bed.run(1s);
        const std::int64_t stamp = duel.owner.world().tick().number + 1;
        Lines fired;
        note_delegates(cancels ? duel.mine().cancel("Vigil") : duel.mine().end("Vigil"), fired);
        duel.bed.run(1s);
        const Lines told{"start Vigil", cancels ? "cancelled Vigil" : "ended Vigil"};
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Vigil"), told);
        EXPECT_EQ(only(heard_by_server(duel), "Vigil"), told);
        EXPECT_EQ(only(heard_by_server(duel), fmt::format("over on {} ", stamp)).size(), 1);
        EXPECT_EQ(only(heard_by(duel, duel.owner), "over"), only(heard_by_server(duel), "over"));
        EXPECT_EQ(fired, (Lines{"accepted", "caught up"}));
        expect_no_correction(duel);
    }
}

TEST(PredictedEnding, OfWhatTheClientDoesNotRunIsTheServersAlone) {
    for (const AbilityRule& rule :
         {AbilityRule{.name = "Vigil", .policy = AbilityPolicy::server_only},
          AbilityRule{.name = "Vigil", .predicted = false}}) {
        for (const bool by_another : {false, true}) {
            AbilityRule vigil = rule;
            vigil.tags = {"Spell"};
            Duel duel(rules_with({.abilities = {vigil, {.name = "Break", .cancels = {"Spell"}}}}),
                      describe_vigil);
            listen_to_steps(duel);
            duel.mine().activate("Vigil");
            duel.bed.run(1s);
            by_another ? duel.mine().activate("Break") : duel.mine().cancel("Vigil");
            duel.bed.run(1s);
            EXPECT_EQ(only(heard_by_server(duel), "over").size(), 1);
            EXPECT_EQ(only(heard_by(duel, duel.owner), "over"), Lines{});
            EXPECT_EQ(only(heard_by(duel, duel.owner), "Cue"), Lines{"burst Cue.Cast"});
            expect_agreement(duel);
        }
    }
}

TEST(PredictedEnding, ThatTheStepsReachSendsNothingAndCutsNothingShort) {
    Duel duel(rules_with({.abilities = {spell()}}));
    duel.mine().activate("Spell");
    duel.predict(51);
    EXPECT_FALSE(duel.mine().active("Spell"));
    EXPECT_TRUE(duel.truth().active("Spell"));
    duel.bed.run(3s);
    EXPECT_EQ(duel.truth().attribute("Score"), 2);
    EXPECT_EQ(duel.owner.stats().commands_sent, 1);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Spell", "ended Spell"}));
    expect_no_correction(duel);
}

TEST(PredictedEnding, ByBothSidesAtOnceIsToldOnceOnEach) {
    Duel duel(rules_with({.abilities = {channel()}}));
    duel.mine().activate("Channel");
    duel.bed.run(1s);
    duel.truth().cancel("Channel");
    const Prediction end = duel.mine().end("Channel");
    duel.bed.run(1s);
    EXPECT_EQ(end.verdict(), Verdict::accepted);
    EXPECT_EQ(heard_by_server(duel), (Lines{"start Channel", "cancelled Channel"}));
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Channel"),
              (Lines{"start Channel", "ended Channel"}));
    expect_agreement(duel);
}

TEST(PredictedEnding, ThatIsUndoneStartsTheAbilityAgain) {
    Duel duel(rules_with(
        {.abilities = {spell(),
                       {.name = "Break", .blocked_by = {"State.Stunned"}, .cancels = {"Spell"}}}}));
    duel.mine().activate("Spell");
    duel.bed.run(400ms);
    duel.truth().apply("Stun");
    duel.mine().activate("Break");
    duel.bed.run(3s);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Spell"),
              (Lines{"start Spell", "cancelled Spell", "start Spell", "ended Spell"}));
    EXPECT_EQ(duel.mine().attribute("Score"), 2);
    expect_agreement(duel);
}

TEST(PredictedEnding, OfAMispredictedStartDoesNotHideTheRealOne) {
    Duel duel(rules_with({.abilities = {{.name = "Wait",
                                         .steps = {wait_for(100ms),
                                                   {Kind::wait_no_tag, "State.Stunned"},
                                                   {Kind::activate, "Channel"}}},
                                        channel()}}));
    duel.truth().apply("Stun");
    duel.mine().activate("Wait");
    duel.bed.run(5s);
    EXPECT_EQ(only(heard_by(duel, duel.owner), "Channel"),
              (Lines{"start Channel", "rejected Channel", "start Channel", "ended Channel"}));
    expect_agreement(duel);
}

TEST(PredictedEnding, ByAChainedAbilityIsToldAfterTheStart) {
    Duel duel(rules_with(
        {.abilities = {{.name = "Open", .tags = {"Spell"}, .steps = {{Kind::activate, "Break"}}},
                       {.name = "Break", .cancels = {"Spell"}}}}));
    duel.mine().activate("Open");
    duel.bed.run(1s);
    EXPECT_EQ(heard_by_server(duel),
              (Lines{"start Open", "cancelled Open", "start Break", "ended Break"}));
    EXPECT_EQ(heard_by(duel, duel.owner), heard_by_server(duel));
}

}  // namespace
}  // namespace ft::test::predicted
