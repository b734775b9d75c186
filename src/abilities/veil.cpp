#include "abilities/veil.hpp"

#include <algorithm>
#include <array>

#include "foretick/world/concealment.hpp"

namespace ft::detail::abilities {
namespace {

/// The instigator, and the cause.
using Origins = std::array<ActorId, 2>;

Origins origins(const HeldTag& tag) { return {tag.instigator}; }
Origins origins(const CueState& cue) { return {or_default(cue.data).instigator}; }
Origins origins(const CueEvent& cue) { return {cue.data.instigator}; }
Origins origins(const RunState& run) { return {or_default(run.details).payload.instigator}; }
Origins origins(const RunEvent& news) { return {news.payload.instigator}; }
Origins origins(const EffectState& effect) {
    return {effect.instigator, or_default(effect.details).cause};
}

void assign(HeldTag& tag, const Origins& ids) { tag.instigator = ids[0]; }
void assign(CueState& cue, const Origins& ids) { rewrite(cue.data).instigator = ids[0]; }
void assign(CueEvent& cue, const Origins& ids) { cue.data.instigator = ids[0]; }
void assign(RunState& run, const Origins& ids) { rewrite(run.details).payload.instigator = ids[0]; }
void assign(RunEvent& news, const Origins& ids) { news.payload.instigator = ids[0]; }
void assign(EffectState& effect, const Origins& ids) {
    effect.instigator = ids[0];
    if (effect.details) rewrite(effect.details).cause = ids[1];
}

}  // namespace

template <class Item>
bool may_be_veiled(const Actor& actor, const Item& item) {
    const auto is_another = [&](ActorId id) { return id && id != actor.id(); };
    return std::ranges::any_of(origins(item), is_another) && has_concealment(actor.world());
}

template <class Item>
std::optional<Item> veiled(const Actor& actor, Player viewer, const Item& item) {
    Origins ids = origins(item);
    for (ActorId& id : ids) {
        if (id != actor.id() && is_concealed(actor.world().find(id), viewer)) id = veiled_id;
    }
    if (ids == origins(item)) return std::nullopt;
    Item copy = item;
    assign(copy, ids);
    return copy;
}

template bool may_be_veiled(const Actor&, const HeldTag&);
template bool may_be_veiled(const Actor&, const CueState&);
template bool may_be_veiled(const Actor&, const CueEvent&);
template bool may_be_veiled(const Actor&, const RunState&);
template bool may_be_veiled(const Actor&, const EffectState&);
template std::optional<HeldTag> veiled(const Actor&, Player, const HeldTag&);
template std::optional<CueState> veiled(const Actor&, Player, const CueState&);
template std::optional<CueEvent> veiled(const Actor&, Player, const CueEvent&);
template std::optional<RunState> veiled(const Actor&, Player, const RunState&);
template std::optional<RunEvent> veiled(const Actor&, Player, const RunEvent&);
template std::optional<EffectState> veiled(const Actor&, Player, const EffectState&);

}  // namespace ft::detail::abilities
