#include <set>

#include "abilities/prediction.hpp"
#include "foretick/core/random.hpp"

// Random rules, random play and random faults.

namespace ft::test::predicted {
namespace {

constexpr std::uint32_t kinds = 5;  ///< Of abilities, of effects and of tags.
constexpr double funds = 1000;

std::string named(const char* stem, std::uint32_t number) { return stem + std::to_string(number); }

/// Ability n costs 1 of "Purse n" and plays "Cast.n" as it starts. All else is left to chance.
class Author {
public:
    explicit Author(std::uint64_t seed) : random_(seed) {}

    Rules write() {
        Rules rules{.attributes = {{.name = "Power", .base = 50, .min = 0, .max = 100}}};
        for (std::uint32_t n = 0; n < kinds; ++n) {
            for (const char* stem : {"Tag.", "Cast.", "Step.", "Glow.", "News."})
                rules.tags.emplace_back(Name(named(stem, n)));
            rules.attributes.push_back({.name = named("Purse", n), .base = funds});
            rules.effects.push_back(effect(n));
            rules.abilities.push_back(ability(n));
        }
        rules.abilities.push_back({.name = "Echo",
                                   .triggers = {{any("Tag."), Trigger::On::tag_added}},
                                   .steps = {{Kind::cue, "Cue.Ward"}, {Kind::spawn, "Spark"}}});
        return rules_with(std::move(rules));
    }

private:
    Name any(const char* stem) { return named(stem, random_.below(kinds)); }
    Names maybe(const char* stem, double chance) {
        return random_.chance(chance) ? Names{any(stem)} : Names{};
    }
    Magnitude time() { return 0.02 * (1 + random_.below(30)); }

    EffectRule effect(std::uint32_t n) {
        EffectRule rule{.name = named("Effect", n),
                        .modifiers = {{"Power", Op::add, random_.between(-10, 10)}},
                        .cues = {named("Glow.", n)},
                        .predicted = random_.chance(0.85)};
        if (random_.chance(0.15)) rule.chance = 0.5;
        if (random_.chance(0.25)) return rule;
        rule.duration = time();
        rule.grants = maybe("Tag.", 0.6);
        if (random_.chance(0.4)) rule.period = time();
        if (random_.chance(0.4)) rule.stacking = Stacking{.limit = 3};
        if (n + 1 < kinds && random_.chance(0.2)) rule.on_expire = {named("Effect", n + 1)};
        if (random_.chance(0.3)) rule.on_remove = {"Cut"};
        return rule;
    }

    StepRule step(std::uint32_t n) {
        switch (random_.below(11)) {
            case 0:
                return {.kind = Kind::apply, .name = any("Effect"), .lasting = random_.chance(0.4)};
            case 1: return {.kind = Kind::apply, .name = any("Effect"), .to_target = true};
            case 2: return {Kind::remove, any("Effect")};
            case 3:
                return {.kind = Kind::cue, .name = any("Step."), .lasting = random_.chance(0.5)};
            case 4: return {Kind::montage, "Wave"};
            case 5: return {.kind = Kind::wait_release, .length = time()};
            case 6: return {.kind = Kind::wait_tag, .name = any("Tag."), .length = time()};
            case 7: return {random_.chance(0.5) ? Kind::wait_server : Kind::wait_client};
            case 8:
                if (n + 1 < kinds) return {Kind::activate, named("Ability", n + 1)};
                [[fallthrough]];
            default: return {.kind = Kind::wait, .amount = time()};
        }
    }

    AbilityRule ability(std::uint32_t n) {
        AbilityRule rule{.name = named("Ability", n),
                         .predicted = random_.chance(0.9),
                         .instancing = static_cast<Instancing>(random_.below(3)),
                         .cost = {{named("Purse", n), 1}},
                         .tags = {any("Tag.")},
                         .blocked_by = maybe("Tag.", 0.3),
                         .cancelled_by = maybe("Tag.", 0.2),
                         .cancels = maybe("Tag.", 0.2),
                         .owns = maybe("Tag.", 0.3),
                         .patience = 2,
                         .steps = {{Kind::cue, named("Cast.", n)}}};
        rule.blocked_by.emplace_back("State.Stunned");
        if (random_.chance(0.25))
            rule.policy = random_.chance(0.5) ? Policy::server_only : Policy::server_initiated;
        if (random_.chance(0.6)) rule.cooldown = time();
        if (random_.chance(0.2)) rule.triggers = {{any("News.")}};
        for (std::uint32_t left = random_.below(6); left > 0; --left) rule.steps.push_back(step(n));
        return rule;
    }

    Random random_;
};

void describe_reactions(Game& game) {
    game.actor<>("Spark", {.remote_role = Role::autonomous_proxy, .lifespan = 100ms});
    describe_abilities(game).after_change("Power", [](const AttributeChange& it) {
        if (it.after < it.before) abilities(it.actor).cue("Cue.Cast");
    });
}

Faults random_faults(Random& random) {
    const Duration latency = 1ms * (20 + random.below(130));
    return {.latency = latency,
            .jitter = 1ms * random.below(20),
            .loss = random.between(0, 0.25),
            .duplicates = random.between(0, 0.2),
            .reordering = random.between(0, 0.2),
            .blackout = 1ms * random.below(700),
            .blackout_every = 3s};
}

/// The observer plays too, as the dummy.
class Match {
public:
    explicit Match(std::uint64_t seed)
        : random_(~seed),
          duel_(Author(seed).write(), [this](Game& game) { listen(game); }, over(over().link, seed),
                {}) {
        duel_.bed.player(duel_.observer).control(duel_.dummy);
        for (const GrantedAbility& each : duel_.truth().granted())
            abilities(duel_.dummy).grant(each.name);
        duel_.settle();
    }

    void play() {
        for (const Client* client : {&duel_.owner, &duel_.observer})
            duel_.bed.link(*client).set_faults(random_faults(random_), random_faults(random_));
        for (int tick = 0; tick < 250; ++tick) {
            if (random_.chance(0.2)) request();
            if (random_.chance(0.05)) {
                abilities(duel_.observer.pawn())
                    .activate(named("Ability", random_.below(kinds)), at(duel_.hero));
            }
            if (random_.chance(0.03)) interfere();
            duel_.bed.run_ticks(1);
        }
        for (const Client* client : {&duel_.owner, &duel_.observer})
            duel_.bed.link(*client).set_faults(over().link, over().link);
        ASSERT_TRUE(duel_.bed.run_until([&] { return is_quiet(); }, 60s));
        duel_.bed.run(1s);
    }

    /// Only what the server ran has been paid for and shown, and that once.
    void check_costs_and_cues() {
        for (std::uint32_t n = 0; n < kinds; ++n) {
            const auto runs =
                static_cast<double>(only(heard_by_server(duel_), named("start Ability", n)).size());
            const std::string purse = named("Purse", n);
            const double left =
                duel_.mine().attribute(purse) + abilities(duel_.observer.pawn()).attribute(purse);
            EXPECT_EQ(2 * funds - left, runs) << n;
            EXPECT_EQ(shown(duel_.owner)[named("0 Cast.", n)], runs) << n;
        }
        EXPECT_EQ(shown(duel_.owner), shown(duel_.observer));
        EXPECT_EQ(lasting_.size(), 0);
    }

    /// No request's first cue played twice, and all that a rejected one played was taken back.
    void check_requests() {
        for (const auto& [number, request] : activations_) {
            ASSERT_TRUE(request.verdict());
            const bool accepted = request.verdict() == Verdict::accepted;
            int plays = 0;
            for (const Played& cue : played_[&duel_.owner.world()]) {
                const PredictionKey key = cue.outcome.key();
                if (key.origin() != PredictionKey::Origin::command ||
                    key.root_number() != request.key().root_number())
                    continue;
                const bool first = cue.what == named("0 Cast.", number);
                plays += first ? 1 : 0;
                EXPECT_TRUE(cue.outcome.verdict() == Verdict::accepted ? accepted
                                                                       : !(accepted && first))
                    << cue.what;
            }
            EXPECT_LE(plays, 1);
            accepted_ += accepted ? 1 : 0;
        }
    }

    void check_ends() {
        for (const Lines& heard : {heard_by_server(duel_), heard_by(duel_, duel_.owner),
                                   heard_by(duel_, duel_.observer)}) {
            const Lines told = only(heard, "Ability");
            EXPECT_EQ(2 * only(told, "start").size(), told.size());
        }
        expect_agreement(duel_);
    }

    [[nodiscard]] int accepted() const { return accepted_; }
    [[nodiscard]] std::uint64_t undone() const { return duel_.owner.stats().commands_rejected; }

private:
    struct Played {
        std::string what;
        Prediction outcome;
    };

    void listen(Game& game) {
        describe_reactions(game);
        describe_abilities(game).on_cue("", [this](const Cue& cue) {
            const std::tuple which(&cue.actor.world(), cue.actor.id(), cue.id);
            if (cue.kind == Cue::Kind::on) {
                EXPECT_TRUE(lasting_.insert(which).second);
            } else if (cue.kind == Cue::Kind::off) {
                EXPECT_EQ(lasting_.erase(which), 1);
            } else {
                played_[&cue.actor.world()].push_back(
                    {fmt::format("{} {}", static_cast<int>(cue.kind), cue.tag), cue.outcome});
            }
        });
    }

    void request() {
        const std::uint32_t number = random_.below(kinds);
        const std::string name = named("Ability", number);
        switch (random_.below(8)) {
            case 0: duel_.mine().end(name); break;
            case 1: duel_.mine().cancel(name); break;
            case 2: duel_.mine().release(name); break;
            default:
                activations_.emplace_back(number, duel_.mine().activate(name, at(duel_.dummy)));
        }
    }

    void interfere() {
        const AbilitySystem hero = duel_.truth();
        const std::uint32_t number = random_.below(kinds);
        switch (random_.below(4)) {
            case 0: hero.set_time_left(hero.apply("Stun").handle, 200ms); break;
            case 1: hero.apply(named("Effect", number), {.instigator = duel_.dummy}); break;
            case 2: hero.send_event(named("News.", number)); break;
            default: hero.cancel(named("Ability", number));
        }
    }

    [[nodiscard]] bool is_quiet() const {
        const auto rests = [](const Client& player, const Actor& actor) {
            const ClientStats stats = player.stats();
            return stats.commands_sent == stats.commands_accepted + stats.commands_rejected &&
                   actor.get<Abilities>().runs.empty() && abilities(actor).effects().empty() &&
                   !abilities(actor).montage();
        };
        return rests(duel_.owner, duel_.hero) && rests(duel_.observer, duel_.dummy);
    }

    /// How often each cue was played and not taken back.
    std::map<std::string, double> shown(const Client& client) {
        std::map<std::string, double> counts;
        for (const Played& cue : played_[&client.world()]) {
            EXPECT_TRUE(cue.outcome.verdict()) << cue.what;
            if (cue.outcome.verdict() == Verdict::accepted) ++counts[cue.what];
        }
        return counts;
    }

    Random random_;
    std::map<const World*, std::vector<Played>> played_;
    std::set<std::tuple<const World*, ActorId, std::uint32_t>> lasting_;
    std::vector<std::pair<std::uint32_t, Prediction>> activations_;
    int accepted_ = 0;
    Duel duel_;
};

TEST(PredictionProperty, CostsAndCuesCountOnceRejectionsLeaveNoTraceAndAllConverge) {
    int accepted = 0;
    std::uint64_t undone = 0;
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        SCOPED_TRACE(seed);
        Match match(seed);
        match.play();
        match.check_costs_and_cues();
        match.check_requests();
        match.check_ends();
        accepted += match.accepted();
        undone += match.undone();
    }
    EXPECT_GT(accepted, 500);
    EXPECT_GT(undone, 100);
}

/// Whatever is predicted, on a clean link and left alone, is exact and complete.
TEST(PredictionProperty, ACleanLinkNeedsNoCorrection) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        SCOPED_TRACE(seed);
        Rules rules = Author(seed).write();
        for (EffectRule& effect : rules.effects) effect.predicted = true;
        for (AbilityRule& ability : rules.abilities) {
            ability.predicted = true;
            ability.policy = Policy::local_predicted;
            std::erase_if(ability.steps, [](auto& step) { return step.kind == Kind::wait_server; });
        }
        Duel duel(std::move(rules), describe_reactions);
        duel.owner.on_correction([](const Correction& why) { ADD_FAILURE() << why.message(); });
        Random random(seed);
        for (int request = 0; request < 30; ++request) {
            const std::string name = named("Ability", random.below(kinds));
            random.chance(0.8) ? duel.mine().press(name, at(duel.dummy)) : duel.mine().cancel(name);
            duel.bed.run_ticks(random.below(8));
        }
        duel.bed.run(8s);
        EXPECT_EQ(duel.owner.stats().commands_rejected, 0);
        EXPECT_EQ(only(heard_by(duel, duel.owner), "Ability"),
                  only(heard_by_server(duel), "Ability"));
        EXPECT_EQ(only(heard_by(duel, duel.owner), "burst").size(),
                  only(heard_by(duel, duel.observer), "burst").size());
        expect_no_correction(duel);
    }
}

}  // namespace
}  // namespace ft::test::predicted
