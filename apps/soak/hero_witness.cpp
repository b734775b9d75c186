#include "hero_witness.hpp"

#include "author.hpp"

namespace soak {
namespace {

using ft::Verdict;

bool is_counted(const std::string& event) {
    return event.starts_with("burst Cast.") || event.starts_with("Flash") ||
           event.starts_with("Bang");
}

int count_in(const Tally& tally, const std::string& event) {
    const auto found = tally.find(event);
    return found != tally.end() ? found->second : 0;
}

/// The first event that `some` has more often.
const std::string* surplus(const Tally& some, const Tally& others) {
    for (const auto& [event, times] : some) {
        if (times > count_in(others, event)) return &event;
    }
    return nullptr;
}

}  // namespace

void HeroWitness::request(ft::Actor hero, ft::Actor target, Dice& dice) {
    const ft::AbilitySystem system = ft::abilities(hero);
    const std::string ability = numbered("Ability", dice.below(kinds));
    const std::uint32_t choice = dice.below(10);
    if (choice >= 8) return pay(hero);
    const ft::Prediction asked = choice == 0   ? system.end(ability)
                                 : choice == 1 ? system.cancel(ability)
                                 : choice == 2 ? system.release(ability)
                                 : target      ? system.activate(ability, ft::at(target))
                                               : system.activate(ability);
    constexpr std::array verbs{"end", "cancel", "release", "activate"};
    const std::string what = fmt::format("{} {} of {}, key {:x}", verbs.at(std::min(choice, 3U)),
                                         ability, name(hero.id()), asked.key().current);
    log_.note("client {} asks to {} on its tick {}", client_, what, hero.world().tick().number + 1);
    keys_.watch(asked, hero.world(), what, [this, what](Verdict verdict) {
        log_.note("client {}: {}: verdict {}", client_, what, static_cast<int>(verdict));
    });
}

void HeroWitness::pay(ft::Actor hero) {
    Dossier& dossier = dossiers.at(hero.id());
    ++*dossier.payments;
    keys_.watch(ft::abilities(hero).activate("Pay"), hero.world(), "a payment",
                [&dossier](Verdict verdict) {
                    if (verdict == Verdict::disconnected) return;
                    verdict == Verdict::accepted ? ++dossier.paid : --*dossier.payments;
                });
}

void HeroWitness::check(const ft::Client& client) {
    for (const ft::Actor actor : client.world().actors<ft::Abilities>()) {
        const ft::AbilitySystem system = ft::abilities(actor);
        for (const ft::ActiveEffect& effect : system.effects()) {
            check_origin(effect.context.instigator, "an effect's instigator");
            check_origin(effect.context.cause, "an effect's cause");
        }
        const auto dossier = dossiers.find(actor.id());
        if (actor.role() != ft::Role::autonomous_proxy || dossier == dossiers.end()) continue;
        const double spent = funds - system.attribute("Coins");
        if (spent < dossier->second.paid || spent > *dossier->second.payments)
            log_.fail(Check::costs, "client {} shows {} paid by {}, for {} to {} requests", client_,
                      spent, name(actor.id()), dossier->second.paid, *dossier->second.payments);
    }
}

void HeroWitness::check_origin(ft::ActorId origin, const char* of) {
    if (ghost && origin == ghost)
        log_.fail(Check::secrets, "client {} was told of a concealed actor, as {}", client_, of);
}

void HeroWitness::hear(const ft::Cue& cue) {
    using enum ft::Cue::Kind;
    check_origin(cue.instigator, "a cue's instigator");
    if (cue.tag == "Curse" && !cue.instigator) log_.reach(Path::instigator_hidden);
    const std::pair which(cue.actor.id(), cue.id);
    if (cue.kind == on ? !cues_on_.insert(which).second
                       : cue.kind == off && cues_on_.erase(which) == 0)
        log_.fail(Check::cues, "client {} switched {} of {} {} twice", client_, cue.tag,
                  name(cue.actor.id()), cue.kind == on ? "on" : "off");
    if (cue.kind == on || cue.kind == off || cue.tag == "Whisper") return;
    constexpr std::array forms{"burst", "began", "pulse"};
    hear(cue.actor,
         cue.tag == "Flash"
             ? fmt::format("Flash {}", cue.magnitude)
             : fmt::format("{} {}", forms.at(static_cast<std::size_t>(cue.kind)), cue.tag),
         cue.outcome);
}

void HeroWitness::hear(ft::Actor hero, const std::string& event, const ft::Prediction& outcome) {
    log_.note("client {} plays {} of {}, key {:x}, on its tick {}{}", client_, event,
              name(hero.id()), outcome.key().current, hero.world().tick().number,
              outcome.verdict() ? "" : ", predicted");
    if (hero.world().step().resimulating())
        log_.fail(Check::cues, "client {} played {} in a resimulation", client_, event);
    keys_.watch(outcome, hero.world(), event,
                std::bind_front(&HeroWitness::confirm, this, hero.id(), event));
}

void HeroWitness::confirm(ft::ActorId hero, const std::string& event, Verdict verdict) {
    if (verdict != Verdict::accepted) {
        log_.note("client {} takes back {} of {}: verdict {}", client_, event, name(hero),
                  static_cast<int>(verdict));
        return log_.reach(verdict == Verdict::mispredicted ? Path::event_mispredicted
                                                           : Path::event_cancelled);
    }
    Dossier& dossier = dossiers[hero];
    if (++dossier.confirmed[event] > count_in(dossier.sent, event) && is_counted(event))
        log_.fail(Check::cues, "client {} played {} of {} more often than the server", client_,
                  event, name(hero));
}

void HeroWitness::hear(const ft::AbilityChange& change) {
    check_origin(change.payload.instigator, "an event's instigator");
    log_.note("client {}: {} of {} {}, run {}", client_, change.ability, name(change.actor.id()),
              change.ending ? "ends" : "starts", static_cast<unsigned>(change.run));
    const std::pair which(change.actor.id(), change.run);
    if (change.ending ? running_.erase(which) == 0 : !running_.insert(which).second)
        log_.fail(Check::cues, "client {} was told twice of the {} of {} of {}", client_,
                  change.ending ? "end" : "start", change.ability, name(change.actor.id()));
}

std::optional<Failure> HeroWitness::unsettled() const {
    if (!cues_on_.empty())
        return Failure{Check::cues, "a cue stays on " + name(cues_on_.begin()->first)};
    if (!running_.empty())
        return Failure{Check::cues, fmt::format("it was never told of the end of run {} of {}",
                                                static_cast<unsigned>(running_.begin()->second),
                                                name(running_.begin()->first))};
    for (const auto& [hero, dossier] : dossiers) {
        Tally owed = dossier.sent;
        for (const auto& [event, times] : dossier.optional) owed[event] -= times;
        const std::string* missing = surplus(owed, dossier.confirmed);
        if (missing != nullptr && dossier.never_hidden)
            return Failure{Check::cues, fmt::format("it missed {} of {}", *missing, name(hero))};
    }
    return std::nullopt;
}

std::optional<Failure> HeroWitness::disagreement(const HeroWitness& other) const {
    const auto saw_all = [](const Dossier& it) { return it.since_birth && it.never_hidden; };
    for (const auto& [hero, ours] : dossiers) {
        const auto theirs = other.dossiers.find(hero);
        if (!saw_all(ours) || theirs == other.dossiers.end() || !saw_all(theirs->second)) continue;
        if (const std::string* event = surplus(ours.confirmed, theirs->second.confirmed))
            return Failure{Check::cues, fmt::format("it played {} of {} more often than client {}",
                                                    *event, name(hero), other.client_)};
    }
    return std::nullopt;
}

}  // namespace soak
