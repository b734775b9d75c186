#include "prediction/key_log.hpp"

#include <fmt/format.h>

#include "core/signature.hpp"
#include "world/calls.hpp"

namespace ft {

void label_command(Step& step, std::string_view verb, std::string_view subject) {
    const detail::WorldState& world = detail::Access::state(step);
    if (world.commands->key_log == nullptr) return;
    const PredictionKey key = world.window.key;
    world.commands->key_log->label(
        PredictionKey::root(key.origin(), key.root_number()),
        fmt::format("{}{}{}", verb, subject.empty() ? "" : " ", subject));
}

namespace detail {

void KeyLog::add(const Command& command, PlayerId player, Tick stamp) {
    const MessageLayout& layout = *command.layout;
    std::string text = layout.name();
    const Value arguments = decode_message(layout, command.bytes);
    if (arguments && !layout.format().parts.empty())
        text += to_text(layout.format(), arguments.at());
    lives_.add({.key = command.key,
                .player = player,
                .actor = command.actor,
                .command = std::move(text),
                .stamp = stamp});
}

KeyLife* KeyLog::find(PredictionKey key) {
    for (std::size_t i = lives_.size(); i-- > 0;) {
        if (lives_[i].key == key) return &lives_[i];
    }
    return nullptr;
}

void KeyLog::label(PredictionKey key, std::string text) {
    if (KeyLife* life = find(key)) life->command = std::move(text);
}

KeyLife* KeyLog::decide(PredictionKey key, Verdict verdict, Tick tick) {
    KeyLife* life = find(key);
    if (life == nullptr) return nullptr;
    life->key = key;  // Its base is known by now.
    life->verdict = verdict;
    life->decided = tick;
    return life;
}

void KeyLog::catch_up(Tick known, Tick now) {
    if (std::exchange(known_, known) == known) return;
    for (std::size_t i = 0; i < lives_.size(); ++i) {
        KeyLife& life = lives_[i];
        if (life.sent && life.verdict && !life.caught_up && life.decided <= known)
            life.caught_up = now;
    }
}

}  // namespace detail
}  // namespace ft
