#include "data/scenario_messages.hpp"

#include <algorithm>
#include <utility>

namespace ft::detail::data {

MessageLog::MessageLog(const Script& script, std::size_t part, TestBed& bed, Client& client,
                       Tick zero, std::function<void(const ScenarioMessage&)> write)
    : script_(script),
      part_(part),
      bed_(bed),
      client_(client),
      zero_(zero),
      write_(std::move(write)) {
    bed.server().keep_history(true);
    client.keep_history(true);
}

void MessageLog::hear(const Correction& correction) const {
    tell(ScenarioMessage::Kind::correction, correction.tick, client_.world().tick(),
         correction.field.empty() ? "commands" : correction.field);
}

void MessageLog::follow_verdicts() {
    using enum ScenarioMessage::Kind;
    const ClientStats stats = client_.stats();
    const std::uint64_t verdicts = stats.commands_accepted + stats.commands_rejected;
    if (std::exchange(verdicts_, verdicts) == verdicts) return;

    const std::vector<KeyLife> ran = bed_.server().history(bed_.player(client_)).keys;
    const Tick told_before = told_until_;
    for (const KeyLife& life : client_.history().keys) {
        if (!life.sent || !life.verdict || !life.caught_up || life.decided <= told_before) continue;
        told_until_ = life.decided;
        const auto same = [&](const KeyLife& each) { return each.key.current == life.key.current; };
        if (const auto on_server = std::ranges::find_if(ran, same); on_server != ran.end())
            tell(request, life.stamp, on_server->decided, life.command);
        tell(life.verdict == Verdict::accepted ? acceptance : rejection, life.decided,
             *life.caught_up, std::string(to_string(*life.verdict)));
    }
}

void MessageLog::tell(ScenarioMessage::Kind kind, Tick sent, Tick arrived, std::string text) const {
    if (sent < zero_ || sent - zero_ > script_.length) return;
    // As in the timeline, what a client learns after the end of a tick belongs to the next.
    const Ticks late = kind == ScenarioMessage::Kind::request ? 0 : 1;
    write_({kind, script_.cast[part_].name.text, script_.time_of(sent - zero_),
            script_.time_of(arrived - zero_ + late), std::move(text)});
}

}  // namespace ft::detail::data
