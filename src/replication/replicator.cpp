#include "replication/replicator.hpp"

#include "world/levels.hpp"

namespace ft::detail {

Replicator::Replicator(WorldState& world, MotionCoding coding)
    : world_(world),
      mirrors_(world, viewers_, coding != MotionCoding::records),
      relevancy_(world, mirrors_, viewers_) {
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
    mirrors_.capture();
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

void Replicator::note_edits() {
    mirrors_.all().resize(world_.actors.size());
    // NOLINTNEXTLINE(modernize-loop-convert): a game's condition may touch another actor.
    for (std::size_t i = 0; i < world_.touched.size(); ++i) {
        ActorRecord& actor = *world_.touched[i];
        const bool of_this_level =
            !actor.placement || actor.id == placed_id(level_, actor.id.index);
        const bool gone_for_good = actor.torn_off && actor.header().remote_role == Role::none;
        if (mirror_of(&actor) == nullptr && (gone_for_good || !of_this_level)) continue;
        relevancy_.note(mirrors_.note_edits(actor));
        if (actor.torn_off && actor.alive()) torn_off_.push_back(&mirrors_[actor]);
    }
    for (const OutgoingCall& call : world_.outbox) {
        Mirror* mirror = mirror_of(Access::record(call.actor));
        if (mirror == nullptr || std::exchange(mirror->called, true)) continue;
        mirrors_.hurry(*mirror);
        relevancy_.note(*mirror);
    }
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
    for (Mirror* mirror : torn_off_) {
        mirror->actor->header().remote_role = Role::none;
        relevancy_.close_all(*mirror, Ending::torn_off);
        mirrors_.remove(*mirror);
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

void Replicator::send_packets() {
    context_.now = world_.tick;
    context_.rows = MotionRows(mirrors_.history(), world_.tick);
    for (const auto& viewer : viewers_) {
        if (!viewer) continue;
        viewer->send_large_fields();
        scheduler_.send(*viewer, context_);
        for (const SlotIndex slot : scheduler_.left_behind()) {
            relevancy_.spend(*viewer, mirrors_.all()[viewer->slot(slot).actor], Ending::concealed);
        }
    }
}

}  // namespace ft::detail
