#include "replication/relevancy.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "world/poses.hpp"
#include "world/sight.hpp"

namespace ft::detail {
namespace {

/// Parents and owners together can form a loop, so walks along them end here.
constexpr std::size_t max_depth = 2 * max_chain_length;

std::vector<double> radii_of(const Catalog& catalog) {
    std::vector<double> radii(catalog.classes.size());
    for (const ClassLayout& layout : catalog.classes)
        radii[layout.index] = layout.options().relevant_within;
    return radii;
}

std::uint32_t watcher_for(const Viewer& viewer, std::size_t viewpoint) {
    return static_cast<std::uint32_t>(viewer.index() * max_viewpoints + viewpoint);
}

bool replicates(const Mirror& mirror) {
    return mirror.actor->header().remote_role != Role::none && !mirror.pristine;
}

/// Whether a viewer loses the actor at once, rather than after its grace.
bool conceals(Presence::Cause cause) { return cause >= Presence::Cause::owner_only; }

bool refresh(Facts& known, const ConditionSet& conditions, ActorRecord& actor) {
    if (!conditions.tests_actor()) return false;
    const Facts facts = conditions.actor_facts(actor);
    return std::exchange(known, facts) != facts;
}

/// Whether it can be relevant to a viewer for another reason than its distance.
bool has_ties(const ActorRecord& actor) {
    return actor.header().owner != PlayerId::none || actor.predictor != nullptr || leader_id(actor);
}

void find_viewpoints(const PlayerRecord& player, const std::vector<Viewpoint>& earlier,
                     std::vector<Viewpoint>& viewpoints) {
    viewpoints.clear();
    const auto add = [&](const Viewpoint& viewpoint) {
        if (viewpoint.actor == Actor{}) return viewpoints.push_back(viewpoint);
        if (const std::optional<glm::dvec3> location = viewpoint.actor.location())
            viewpoints.push_back({viewpoint.actor, *location, viewpoint.direction});
    };
    std::ranges::for_each(player.viewpoints, add);
    const std::size_t followed = player.viewpoints.empty() ? player.controlled.size() : 0;
    for (std::size_t i = 0; i < std::min(followed, max_viewpoints); ++i)
        add({.actor = handle(*player.controlled[i])});
    if (!viewpoints.empty()) return;
    // A player whose actor has died goes on seeing from where it last was.
    for (const Viewpoint& last : earlier)
        add({.position = last.position, .direction = last.direction});
}

}  // namespace

Relevancy::Relevancy(WorldState& world, Mirrors& mirrors, const Viewers& viewers,
                     const Workers& workers)
    : world_(world),
      mirrors_(mirrors),
      viewers_(viewers),
      workers_(workers),
      proximity_(world.catalog->options(), radii_of(*world.catalog)) {
    for (const ClassLayout& layout : world.catalog->classes) {
        only_moves_.push_back(!layout.base && !layout.field_conditions.tests_actor() &&
                              !layout.visible.tests_actor() && !layout.relevant.tests_actor());
    }
}

void Relevancy::add(const Viewer& viewer) {
    if (viewer.index() >= interests_.size()) interests_.resize(viewer.index() + 1);
    interests_[viewer.index()] = {};
    proximity_.make_room(0, watcher_for(viewer, max_viewpoints));
}

void Relevancy::remove(const Viewer& viewer) {
    for (std::size_t i = 0; i < viewer.viewpoints.size(); ++i) {
        proximity_.move_watcher(watcher_for(viewer, i), std::nullopt);
        proximity_.settle(watcher_for(viewer, i));
    }
}

void Relevancy::note_in_full(Mirror& mirror) {
    ActorRecord& actor = *mirror.actor;
    const ClassLayout& layout = *mirror.layout;
    const bool ranged = layout.options().relevant_within > 0;
    const bool is_new = ranged && !proximity_.has_body(actor.index);
    if (ranged) locate(actor);
    bool changed = (actor.touched & 1) != 0;
    if (changed) far_reaching_.set(actor.index, !ranged || has_ties(actor));
    changed |= refresh(mirror.field_facts, layout.field_conditions, actor);
    changed |= refresh(mirror.visible_facts, layout.visible, actor);
    changed |= refresh(mirror.relevant_facts, layout.relevant, actor);
    if (mirror.pristine && (mirror.has_changed() || mirror.called)) {
        mirror.pristine = false;
        changed = true;
    }
    // Those who are in range of a new actor hear of it as a crossing.
    if (changed && (!is_new || has_ties(actor))) changed_.push_back(actor.index);
}

void Relevancy::locate(const ActorRecord& actor) {
    const ClassLayout& layout = *actor.layout;
    if (layout.base) riding_.set(actor.index, static_cast<bool>(base_of(layout, actor.block)));
    // A rider whose base has gone stays where it was last.
    const std::optional<glm::dvec3> position = position_of(actor);
    if (!position && proximity_.has_body(actor.index)) return;
    proximity_.move_body(actor.index, position.value_or(glm::dvec3{0}), layout.index);
}

void Relevancy::update() {
    riding_.each([&](std::uint32_t rider) { locate(*world_.actors[rider]); });
    workers_.each(viewers_.size(), [&](std::size_t index, std::size_t /*share*/) {
        if (viewers_[index]) look(*viewers_[index]);
    });
    for (std::size_t index = 0; index < viewers_.size(); ++index) {
        prefetch_crossings(index);
        if (viewers_[index]) update(*viewers_[index]);
    }
    changed_.clear();
}

/// For the next viewers, in two steps. `look` has asked for the mirrors, which tell where the rest
/// is. Most players have one viewpoint.
void Relevancy::prefetch_crossings(std::size_t viewer) const {
    const auto each_crossing = [&](std::size_t index, const auto& visit) {
        if (index >= viewers_.size() || !viewers_[index]) return;
        for (const std::uint32_t actor : proximity_.crossings(watcher_for(*viewers_[index], 0))) {
            if (const Mirror& mirror = mirrors_.all()[actor]; mirror.actor != nullptr)
                visit(mirror);
        }
    };
    each_crossing(viewer + 2, [](const Mirror& mirror) {
        prefetch_all(mirror.actor);
        prefetch(mirror.observers.data());
        mirror.lanes.prefetch_whole(mirror.layout->field_of_lane.size());
    });
    each_crossing(viewer + 1, [](const Mirror& mirror) { prefetch(mirror.actor->block.at()); });
}

void Relevancy::look(Viewer& viewer) {
    std::vector<Viewpoint>& earlier = interests_[viewer.index()].earlier_viewpoints;
    std::vector<Viewpoint>& viewpoints = viewer.viewpoints;
    earlier.swap(viewpoints);
    find_viewpoints(viewer.player(), earlier, viewpoints);
    for (std::size_t i = 0; i < std::max(viewpoints.size(), earlier.size()); ++i) {
        const bool kept = i < viewpoints.size();
        proximity_.move_watcher(watcher_for(viewer, i),
                                kept ? std::optional(viewpoints[i].position) : std::nullopt);
        for (const std::uint32_t actor : proximity_.crossings(watcher_for(viewer, i)))
            prefetch_all(&mirrors_.all()[actor]);
    }
}

void Relevancy::update(Viewer& viewer) {
    Interest& interest = interests_[viewer.index()];
    std::vector<Mirror>& mirrors = mirrors_.all();
    const std::vector<Viewpoint>& earlier = interest.earlier_viewpoints;
    for (std::size_t i = 0; i < std::max(viewer.viewpoints.size(), earlier.size()); ++i) {
        review_crossings(viewer, i);
        const Actor before = i < earlier.size() ? earlier[i].actor : Actor{};
        const Actor after = i < viewer.viewpoints.size() ? viewer.viewpoints[i].actor : Actor{};
        for (const Actor& actor : {before, after}) {
            if (before != after && actor) review(viewer, mirrors_[*living(actor)]);
        }
    }
    interest.everything |= std::exchange(viewer.player().changed, false);
    if (std::exchange(interest.everything, false)) return review_everything(viewer);
    interest.watched.each([&](std::uint32_t actor) { review(viewer, mirrors[actor]); });
    for (const std::uint32_t actor : changed_) review(viewer, mirrors[actor]);
}

void Relevancy::review_crossings(Viewer& viewer, std::size_t viewpoint) {
    const std::uint32_t watcher = watcher_for(viewer, viewpoint);
    for (const std::uint32_t actor : proximity_.crossings(watcher))
        review(viewer, mirrors_.all()[actor]);
    proximity_.settle(watcher);
}

/// All that it has or could have, which in a large world is little of what there is.
void Relevancy::review_everything(Viewer& viewer) {
    gathered_ = far_reaching_;
    for (std::size_t i = 0; i < viewer.viewpoints.size(); ++i) {
        proximity_.gather_near(watcher_for(viewer, i), gathered_);
        if (const ActorRecord* actor = living(viewer.viewpoints[i].actor))
            gathered_.insert(actor->index);
    }
    for (const Slot& slot : viewer.slots()) {
        if (slot.state == Slot::State::open) gathered_.insert(slot.actor);
    }
    gathered_.each([&](std::uint32_t actor) { review(viewer, mirrors_.all()[actor]); });
}

void Relevancy::review(Viewer& viewer, Mirror& mirror, std::size_t depth) {
    if (mirror.actor == nullptr) return;
    const ActorRecord& actor = *mirror.actor;
    const Observer* observer = mirror.observer(viewer.index());
    // One that has ended is still judged, since its calls or a tear-off carry its last state.
    if (!actor.alive() && !mirror.called && !actor.torn_off && observer == nullptr) return;
    Interest& interest = interests_[viewer.index()];
    Pair pair{viewer, mirror};
    const Objection objection = judge(pair, observer != nullptr);
    if (!objection) {
        interest.leaving.erase(actor.index);
        if (observer == nullptr && actor.layout->options().send_once)
            interest.sent_once.push_back(actor.index);
        allow_fields(pair, observer != nullptr ? observer->slot : viewer.open(mirror));
    } else if (observer != nullptr && conceals(*objection)) {
        close(viewer, mirror, Ending::concealed);
    } else if (observer != nullptr) {
        // A follower's leader has had the grace period for both.
        const std::int64_t grace = leader_of(actor) != nullptr ? 0 : actor.layout->grace_ticks;
        if (!interest.leaving.contains(actor.index))
            interest.leaving[actor.index] = world_.tick + grace;
        interest.next_leaving = std::min(interest.next_leaving, world_.tick + grace);
        allow_fields(pair, observer->slot);
    }
    interest.watched.set(actor.index, pair.watch);
    if (depth == max_depth) return;
    for (const ActorRecord* dependent : actor.dependents) {
        if (leader_id(*dependent) == actor.id) review(viewer, mirrors_[*dependent], depth + 1);
    }
}

Relevancy::Objection Relevancy::judge(Pair& pair, bool has_slot) {
    const Mirror& mirror = pair.mirror;
    const PlayerRecord& player = pair.viewer.player();
    if (!replicates(mirror)) return Cause::not_replicated;
    if (std::ranges::find(mirror.spent, player.id) != mirror.spent.end()) return Cause::sent_once;
    if (mirror.actor->predictor == &player) return {};
    const Objection irrelevant = irrelevance(pair);
    if (irrelevant && !has_slot) return irrelevant;
    const Objection concealed = concealment(pair, mirror);
    return concealed ? concealed : irrelevant;
}

Relevancy::Objection Relevancy::irrelevance(Pair& pair) {
    ActorRecord& actor = *pair.mirror.actor;
    const Viewer& viewer = pair.viewer;
    if (actor.header().owner == viewer.player().id) return {};
    if (std::ranges::find(viewer.viewpoints, handle(actor), &Viewpoint::actor) !=
        viewer.viewpoints.end())
        return {};
    if (const Mirror* leader = leader_of(actor))
        return leader->observer(viewer.index()) != nullptr ? Objection()
                                                           : Cause::leader_not_relevant;
    bool in_range = actor.layout->options().relevant_within == 0;
    for (std::size_t i = 0; i < viewer.viewpoints.size() && !in_range; ++i) {
        in_range = proximity_.within(watcher_for(viewer, i), actor.index);
    }
    if (!in_range) return Cause::out_of_range;
    if (pair.evaluate(actor.layout->relevant, pair.mirror, pair.mirror.relevant_facts) == 0)
        return Cause::not_relevant;
    return {};
}

double Relevancy::distance(const Viewer& viewer, const ActorRecord& actor) const {
    double least = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < viewer.viewpoints.size(); ++i)
        least = std::min(least, proximity_.squared_distance(watcher_for(viewer, i), actor.index));
    return std::sqrt(least);
}

Relevancy::Objection Relevancy::concealment(Pair& pair, const Mirror& subject, std::size_t depth) {
    const ActorRecord& actor = *subject.actor;
    if (actor.predictor == &pair.viewer.player()) return {};
    if (pair.evaluate(actor.layout->visible, subject, subject.visible_facts) == 0)
        return Cause::concealed;
    if (!leader_id(actor) || depth == max_depth) return {};
    const ActorRecord* leader = find_actor(world_, leader_id(actor));
    // An actor that ends with its leader stays with those who had it, and appears to nobody else.
    const bool hidden = leader == nullptr ? pair.mirror.observer(pair.viewer.index()) == nullptr
                                          : mirrors_[*leader].actor != nullptr &&
                                                concealment(pair, mirrors_[*leader], depth + 1);
    return hidden ? Cause::leader_concealed : Objection();
}

std::uint64_t Relevancy::Pair::evaluate(const ConditionSet& conditions, const Mirror& subject,
                                        Facts facts) {
    watch |= conditions.tests_viewer();
    return conditions.evaluate(facts | conditions.viewer_facts(*subject.actor, viewer.player()));
}

void Relevancy::allow_fields(Pair& pair, SlotIndex slot) {
    const ConditionSet& conditions = pair.mirror.layout->field_conditions;
    pair.watch |= conditions.tests_viewer();
    const Facts facts =
        pair.mirror.field_facts | conditions.viewer_facts(*pair.mirror.actor, pair.viewer.player());
    const FieldMask later = conditions.evaluate(facts);
    const FieldMask first =
        pair.viewer.slot(slot).spawn_acked ? 0 : conditions.evaluate(facts | initial_fact);
    // What is newly shown must be current, even of an actor that is dormant or updated seldom.
    if (pair.viewer.allow(slot, first, later)) mirrors_.capture(pair.mirror);
}

Mirror* Relevancy::leader_of(const ActorRecord& actor) const {
    const ActorRecord* leader = find_actor(world_, leader_id(actor));
    if (leader == nullptr || leader->layout->options().send_once) return nullptr;
    Mirror& mirror = mirrors_[*leader];
    return mirror.actor != nullptr && replicates(mirror) ? &mirror : nullptr;
}

void Relevancy::close(Viewer& viewer, Mirror& mirror, Ending ending) {
    interests_[viewer.index()].leaving.erase(mirror.actor->index);
    if (const Observer* observer = mirror.observer(viewer.index()))
        viewer.close(observer->slot, ending);
}

void Relevancy::close_finished() {
    for (const auto& viewer : viewers_) {
        if (!viewer) continue;
        Interest& interest = interests_[viewer->index()];
        for (const std::uint32_t actor : interest.sent_once)
            spend(*viewer, mirrors_.all()[actor], Ending::torn_off);
        interest.sent_once.clear();
        if (interest.next_leaving > world_.tick) continue;
        interest.next_leaving = max_tick;
        due_.clear();
        for (const auto& [actor, until] : interest.leaving) {
            if (until <= world_.tick) {
                due_.push_back(actor);
            } else {
                interest.next_leaving = std::min(interest.next_leaving, until);
            }
        }
        for (const std::uint32_t actor : due_) leave(*viewer, mirrors_.all()[actor]);
    }
}

void Relevancy::leave(Viewer& viewer, Mirror& mirror) {
    if (mirror.observer(viewer.index()) == nullptr || !mirror.actor->alive()) return;
    close(viewer, mirror, Ending::out_of_relevancy);
    for (const ActorRecord* dependent : mirror.actor->dependents) {
        Pair pair{viewer, mirrors_[*dependent]};
        if (pair.mirror.actor == nullptr || leader_id(*dependent) != mirror.actor->id) continue;
        if (judge(pair, true)) leave(viewer, pair.mirror);
    }
}

void Relevancy::close_all(Mirror& mirror, Ending ending) {
    while (!mirror.observers.empty())
        close(*viewers_[mirror.observers.back().viewer], mirror, ending);
    proximity_.remove_body(mirror.actor->index);
    riding_.erase(mirror.actor->index);
    far_reaching_.erase(mirror.actor->index);
    for (Interest& interest : interests_) interest.watched.erase(mirror.actor->index);
    note_dependents(*mirror.actor);
}

void Relevancy::note_dependents(const ActorRecord& actor) {
    for (const ActorRecord* dependent : actor.dependents) changed_.push_back(dependent->index);
}

void Relevancy::spend(Viewer& viewer, Mirror& mirror, Ending ending) {
    if (mirror.observer(viewer.index()) == nullptr) return;
    std::erase_if(mirror.spent,
                  [&](PlayerId player) { return find_player(world_, player) == nullptr; });
    mirror.spent.push_back(viewer.player().id);
    close(viewer, mirror, ending);
    note_dependents(*mirror.actor);
}

std::size_t Relevancy::memory(const Viewer& viewer) const {
    constexpr std::size_t map_node = 64;
    const Interest& interest = interests_[viewer.index()];
    std::size_t bytes =
        sizeof interest + interest.watched.memory() + interest.leaving.allocated() * map_node;
    for (std::size_t i = 0; i < viewer.viewpoints.size(); ++i)
        bytes += proximity_.memory(watcher_for(viewer, i));
    return bytes;
}

}  // namespace ft::detail
