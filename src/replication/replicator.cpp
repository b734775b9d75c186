#include "replication/replicator.hpp"

#include "world/levels.hpp"

namespace ft::detail {

Replicator::Replicator(WorldState& world, MotionCoding coding, ParallelFor parallel_for)
    : world_(world),
      workers_(std::move(parallel_for)),
      mirrors_(world, viewers_, coding != MotionCoding::records),
      relevancy_(world, mirrors_, viewers_, workers_) {
    if (coding == MotionCoding::vector_stream) context_.kernel = vector_kernel();
}

Replicator::~Replicator() { viewers_.clear(); }

Viewer& Replicator::add_viewer(ViewerIndex index, PlayerRecord& player, Outlet& outlet) {
    if (index >= viewers_.size()) viewers_.resize(index + 1);
    viewers_[index] = std::make_unique<Viewer>(index, player, outlet, mirrors_.all());
    relevancy_.add(*viewers_[index]);
    newcomers_.push_back(index);
    return *viewers_[index];
}

void Replicator::remove_viewer(ViewerIndex index) {
    relevancy_.remove(*viewers_[index]);
    viewers_[index].reset();
    std::erase(newcomers_, index);
}

void Replicator::replicate() {
    follow_level();
    note_edits();
    relevancy_.update();
    mirrors_.tell_observers();
    send_calls();
    relevancy_.close_finished();
    close_departed();
    send_packets();
}

Mirror* Replicator::mirror_of(const ActorRecord* actor) {
    if (actor == nullptr || actor->index >= mirrors_.all().size()) return nullptr;
    return mirrors_[*actor].actor != nullptr ? &mirrors_[*actor] : nullptr;
}

void Replicator::follow_level() {
    if (std::exchange(level_, world_.level).serial != world_.level.serial) {
        graves_.clear();
        for (const auto& viewer : viewers_) {
            if (viewer) viewer->begin_loading(level_);
        }
    }
    for (const ViewerIndex index : newcomers_) {
        viewers_[index]->begin_loading(level_);
        for (const Grave& grave : graves_) viewers_[index]->bury(*grave.layout, grave.id);
    }
    newcomers_.clear();
}

void Replicator::make_room() {
    mirrors_.all().resize(world_.actors.size());
    relevancy_.make_room();
}

void Replicator::note_edits() {
    mirrors_.begin_tick();
    make_room();
    // NOLINTNEXTLINE(modernize-loop-convert): a game's condition or handler may touch more.
    for (std::size_t i = 0; i < world_.touched.size(); ++i) {
        if (world_.actors.size() != mirrors_.all().size()) make_room();
        prefetch_edits(i);
        note_edit(*world_.touched[i]);
    }
    while (Mirror* mirror = mirrors_.capture_next_waiting()) {
        if (mirror->pristine) relevancy_.note(*mirror);
    }
    for (const OutgoingCall& call : world_.outbox) {
        Mirror* mirror = mirror_of(Access::record(call.actor));
        if (mirror == nullptr || std::exchange(mirror->called, true)) continue;
        mirrors_.capture(*mirror);
        relevancy_.note(*mirror);
    }
}

/// In three steps, since each tells where the next one's memory is.
inline void Replicator::prefetch_edits(std::size_t next) {
    constexpr std::size_t step = 8;
    const std::vector<ActorRecord*>& touched = world_.touched;
    const std::vector<Mirror>& mirrors = mirrors_.all();
    if (next + 3 * step >= touched.size()) return;
    prefetch(touched[next + 3 * step]);

    const ActorRecord& later = *touched[next + 2 * step];
    const ValuePart& edited = later.layout->components[std::countr_zero(later.touched)];
    prefetch(later.block.at(edited.offset));
    prefetch(later.block.at(edited.offset + std::min(edited.type.size - 1, cache_line)));
    prefetch(&mirrors[later.index]);
    relevancy_.prefetch_for_note(later);

    prefetch(mirrors[touched[next + step]->index].lanes.data());
}

inline void Replicator::note_edit(ActorRecord& actor) {
    if (mirrors_[actor].actor == nullptr) {
        const bool of_this_level =
            !actor.placement || actor.id == placed_id(level_, actor.id.index);
        const bool gone_for_good = actor.torn_off && actor.header().remote_role == Role::none;
        if (gone_for_good || !of_this_level) return;
    }
    relevancy_.note(mirrors_.note_edits(actor));
    if (actor.torn_off && actor.alive()) torn_off_.push_back(&actor);
}

void Replicator::send_calls() {
    for (const OutgoingCall& call : world_.outbox) {
        Mirror* mirror = mirror_of(Access::record(call.actor));
        if (mirror == nullptr) continue;
        mirror->called = false;
        for (const Observer& observer : mirror->observers) {
            Viewer& viewer = *viewers_[observer.viewer];
            if (call.is_for(viewer.player().id)) viewer.send(observer.slot, call);
        }
    }
}

void Replicator::close_departed() {
    for (ActorRecord* actor : torn_off_) {
        actor->header().remote_role = Role::none;
        relevancy_.close_all(mirrors_[*actor], Ending::torn_off);
        mirrors_.remove(mirrors_[*actor]);
    }
    torn_off_.clear();
    for (const ActorRecord* actor : world_.ended) {
        Mirror* mirror = mirror_of(actor);
        if (mirror == nullptr) continue;
        if (actor->placement && actor->id == placed_id(level_, actor->id.index)) {
            graves_.push_back({actor->layout, actor->id});
            for (const auto& viewer : viewers_) {
                if (viewer && mirror->observer(viewer->index()) == nullptr)
                    viewer->bury(*actor->layout, actor->id);
            }
        }
        relevancy_.close_all(*mirror,
                             actor->torn_off ? Ending::torn_off : ending_for(actor->end_reason));
        mirrors_.remove(*mirror);
    }
}

/// In two steps, since a viewer tells where the rest of its memory is. From `end` on, viewers
/// may be in the hands of another thread.
inline void Replicator::prefetch_after(std::size_t index, std::size_t end,
                                       void (Viewer::*rest)() const) const {
    if (index + 2 < end && viewers_[index + 2]) prefetch_all(viewers_[index + 2].get());
    if (index + 1 < end && viewers_[index + 1]) (*viewers_[index + 1].*rest)();
}

void Replicator::send_packets() {
    context_.now = world_.tick;
    context_.rows = MotionRows(mirrors_.history(), world_.tick);
    for (std::size_t index = 0; index < viewers_.size(); ++index) {
        prefetch_after(index, viewers_.size(), &Viewer::prefetch_group);
        if (viewers_[index]) viewers_[index]->prepare_group();
    }
    schedulers_.resize(workers_.shares(viewers_.size()));
    workers_.each(viewers_.size(), [this](std::size_t index, std::size_t share) {
        prefetch_after(index, workers_.end_of(share, viewers_.size()), &Viewer::prefetch_packets);
        if (viewers_[index]) schedulers_[share].send(*viewers_[index], context_);
    });
    for (Scheduler& scheduler : schedulers_) {
        for (const auto& [index, actor] : scheduler.left_behind())
            relevancy_.spend(*viewers_[index], mirrors_.all()[actor], Ending::concealed);
        scheduler.left_behind().clear();
    }
}

}  // namespace ft::detail
