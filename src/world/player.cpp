#include "foretick/world/player.hpp"

#include <fmt/format.h>

#include "world/ownership.hpp"

namespace ft {

using namespace detail;

Player::operator bool() const { return Access::record(*this) != nullptr; }

PlayerId Player::id() const { return id_; }

bool Player::local() const { return *this && record_->local; }

Actor Player::state() const { return *this ? record_->state : Actor{}; }

void Player::control(Actor actor) const {
    ActorRecord* record = living(actor);
    if (!*this || record == nullptr) return;
    if (record->header().owner != id_) set_owner(*record, record_);
    set_controller(*record, record_);
}

void Player::release(Actor actor) const {
    ActorRecord* record = living(actor);
    if (*this && record != nullptr && record->controller == record_)
        set_controller(*record, nullptr);
}

std::vector<Actor> Player::controlled() const {
    std::vector<Actor> actors;
    if (!*this) return actors;
    for (ActorRecord* actor : record_->controlled) actors.push_back(handle(*actor));
    return actors;
}

void Player::view_from(std::vector<Viewpoint> viewpoints) const {
    if (!*this) return;
    if (viewpoints.size() > max_viewpoints) {
        record_->world->report(
            ErrorCode::over_limit,
            fmt::format("a player has at most {} viewpoints; the rest are ignored",
                        max_viewpoints));
        viewpoints.resize(max_viewpoints);
    }
    record_->viewpoints = std::move(viewpoints);
}

void Player::join(Group group) const {
    if (!*this || group == Group::none || is_in(group)) return;
    record_->groups.push_back(group);
    record_->changed = true;
}

void Player::leave(Group group) const {
    if (*this && std::erase(record_->groups, group) != 0) record_->changed = true;
}

bool Player::is_in(Group group) const { return *this && record_->is_in(group); }

void Player::set_recorder(bool recorder) const {
    if (*this && std::exchange(record_->recorder, recorder) != recorder) record_->changed = true;
}

}  // namespace ft
