#include "foretick/session/class_builder.hpp"

namespace ft {
namespace {

template <class... Arguments>
void append_handler(std::function<void(Arguments...)>& all,
                    std::function<void(Arguments...)> next) {
    if (!all || !next) {
        if (next) all = std::move(next);
        return;
    }
    all = [first = std::move(all), next = std::move(next)](Arguments... arguments) {
        first(arguments...);
        next(arguments...);
    };
}

}  // namespace

ClassBuilder& ClassBuilder::on_begin(std::function<void(Actor)> function) {
    append_handler(info_->on_begin, std::move(function));
    return *this;
}

ClassBuilder& ClassBuilder::on_tick(std::function<void(Actor, Step&)> function,
                                    const TickOptions& options) {
    if (info_->on_tick) info_->mistake = "it has two on_tick handlers";
    info_->on_tick = std::move(function);
    info_->tick = options;
    return *this;
}

ClassBuilder& ClassBuilder::on_end(std::function<void(Actor, EndReason)> function) {
    append_handler(info_->on_end, std::move(function));
    return *this;
}

ClassBuilder& ClassBuilder::hitbox(std::string name, const HitShape& shape) {
    info_->hitboxes.push_back({std::move(name), shape});
    return rewound();
}

ClassBuilder& ClassBuilder::hitbox(std::string name,
                                   std::function<std::optional<HitShape>(Actor)> pose) {
    info_->hitboxes.push_back(
        {std::move(name), {}, [pose = std::move(pose)](Actor actor, double /*tick*/) {
             return pose(actor);
         }});
    return rewound();
}

ClassBuilder& ClassBuilder::animated_hitbox(
    std::string name, std::function<std::optional<HitShape>(Actor, double tick)> pose) {
    info_->hitboxes.push_back({std::move(name), {}, std::move(pose), true});
    return rewound();
}

ClassBuilder& ClassBuilder::rewound() {
    info_->rewound = true;
    return *this;
}

}  // namespace ft
