#include "abilities/audience.hpp"
#include "abilities/stage.hpp"
#include "abilities/veil.hpp"
#include "abilities/wire.hpp"
#include "foretick/prediction/events.hpp"
#include "foretick/world/concealment.hpp"

namespace ft::detail::abilities {
namespace {

bool is_predictable_cue(const Operation& operation, Id tag, Id audience, ActorId instigator) {
    return is_predictable(operation, audience, instigator) &&
           is_predictable(operation, operation.book.tags[tag].audience, instigator);
}

/// With its instigator and without. Both have one key, so either confirms a prediction.
void emit_in_two_forms(const Operation& operation, const Actor& shown_on, CueEvent cue,
                       const std::function<bool(Player)>& hears) {
    const Actor instigator = operation.world.find(cue.data.instigator);
    for (const bool concealed : {false, true}) {
        const auto is_meant = [&](Player viewer) {
            return is_concealed(instigator, viewer) == concealed && hears(viewer);
        };
        if (concealed && std::ranges::none_of(operation.world.players(), is_meant)) return;
        if (concealed) cue.data.instigator = veiled_id;
        const ScopedPredictionWindow same(operation.step(), operation.step().key());
        shown_on.emit(Sealed<CueEvent>{cue}, is_meant);
    }
}

}  // namespace

void emit_cue(Operation& operation, const CueEvent& cue, Id audience) {
    if (operation.purpose == Purpose::drawing) return;
    const ActorId instigator = cue.data.instigator;
    const bool foreseen = is_predictable_cue(operation, cue.tag, audience, instigator);
    Scope scope(operation, foreseen);
    if (!foreseen && !operation.authority) return;
    scope.name(std::uint32_t{cue.tag} << 3 | static_cast<std::uint32_t>(cue.kind));
    const Actor avatar = avatar_of(operation.actor, operation.state);
    const Actor& shown_on = avatar ? avatar : operation.actor;
    const Id tag_audience = operation.book.tags[cue.tag].audience;
    const bool veils = operation.authority && may_be_veiled(operation.actor, cue);
    if (audience == audience::everyone && tag_audience == audience::everyone && !veils)
        return shown_on.emit(Sealed<CueEvent>{cue});
    const auto hears = [&](Player viewer) {
        return sees(operation.runtime, audience, operation.actor, instigator, viewer) &&
               sees(operation.runtime, tag_audience, operation.actor, instigator, viewer);
    };
    veils ? emit_in_two_forms(operation, shown_on, cue, hears)
          : shown_on.emit(Sealed<CueEvent>{cue}, hears);
}

void add_cue(Operation& operation, Stage& stage, CueState cue, const CueData& data) {
    const bool shared = &stage == &operation.state;
    if (shared && !operation.authority &&
        !is_predictable_cue(operation, cue.tag, cue.audience, data.instigator))
        return;
    if (!operation.has_room(stage.cues.size(), max_lasting_cues, "lasting cues")) return;
    cue.data = std::make_shared<const CueData>(data);
    const std::uint32_t id = new_handle(stage.cues, cue.keeper, cue.tag);
    stage.cues[id] = std::move(cue);
    operation.stage_changed = true;
}

void drop_cues(Operation& operation, Stage& stage, std::uint32_t keeper) {
    operation.stage_changed |=
        stage.cues.erase_if([&](const auto& entry) { return entry.second.keeper == keeper; }) != 0;
}

bool is_sound(const Operation& operation, const CueData& data) {
    const std::string fault = fault_in(data.data);
    if (!fault.empty()) operation.report(ErrorCode::bad_argument, "a cue was dropped: " + fault);
    return fault.empty();
}

void dress_avatar(const Operation& operation) {
    const Actor avatar = operation.world.find(operation.state.avatar);
    if (avatar.role() < Role::autonomous_proxy || !avatar.has<Avatar>()) return;
    static_cast<Stage&>(avatar.edit<Avatar>()) = operation.state;
}

}  // namespace ft::detail::abilities
