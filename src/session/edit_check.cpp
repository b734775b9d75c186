#include "session/edit_check.hpp"

#include <fmt/format.h>

namespace ft::detail {
namespace {

/// Adds a problem for each field that differs from `before` in a component that was not edited.
void find_bypasses(const ActorRecord& actor, const Value& before,
                   std::vector<std::string>& problems) {
    for (const FieldLayout& field : actor.layout->fields) {
        // Only the library writes the header.
        if (field.component == 0 || (actor.touched >> field.component & 1) != 0) continue;
        if (same_value(field.format(), before.at(field.offset), actor.block.at(field.offset)))
            continue;
        problems.push_back(fmt::format("class {}, field {} was changed without a call of edit",
                                       actor.layout->name(), field.name));
    }
}

}  // namespace

void EditCheck::compare(const WorldState& world) {
    copies_.resize(world.actors.size());
    for (std::size_t index = 0; index < copies_.size(); ++index) {
        const ActorRecord& actor = *world.actors[index];
        if (!actor.alive()) continue;
        Copy& copy = copies_[index];
        const bool is_new = std::exchange(copy.life, actor.life) != actor.life;
        const std::size_t known = problems_.size();
        if (!is_new) find_bypasses(actor, copy.block, problems_);
        if (is_new || actor.touched != 0 || problems_.size() != known) copy.block = actor.block;
    }
}

void EditCheck::report(WorldState& world) {
    for (std::string& problem : std::exchange(problems_, {}))
        world.report(ErrorCode::not_allowed, std::move(problem));
}

}  // namespace ft::detail
