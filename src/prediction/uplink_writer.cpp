#include "prediction/uplink_writer.hpp"

#include <algorithm>

namespace ft::detail {
namespace {

constexpr std::size_t uplink_bits = max_payload_size * 8 - 8;
constexpr std::size_t command_bits = uplink_bits * 2 / 3;

}  // namespace

Bytes UplinkWriter::write(const Timeline& timeline) {
    const Tick newest = predictor_.input_tick();
    if (newest >= written_until_ && newest - written_until_ < timeline.uplink_interval()) return {};
    if (newest < written_until_) {
        received_until_ = std::min(received_until_, newest - 1);
        for (std::size_t i = 0; i < in_flight_.size(); ++i) in_flight_[i] = never;
    }
    written_until_ = newest;
    complete_ = true;
    bool has_news = predictor_.commands().has_unsent();
    out_.clear();
    write_uplink_tick(newest, out_);
    predictor_.commands().write(newest, command_bits, out_);
    for (PredictedActor& member : predictor_.members()) {
        if (member.record() != nullptr && member.inputs() != nullptr)
            has_news |= write_inputs(member, timeline.first_hopeful());
    }
    out_.write_flag(false);
    return has_news ? out_.bytes() : Bytes{};
}

bool UplinkWriter::write_inputs(PredictedActor& member, Tick first_hopeful) {
    const InputTrack& track = *member.inputs();
    const MessageLayout& layout = *member.record()->layout->input;
    const Tick newest = written_until_;
    const std::size_t start = out_.bit_count();
    InputRun run{member.record()->id, &layout};
    const std::int64_t hopeful =
        std::clamp<std::int64_t>(newest - first_hopeful + 1, 1, max_inputs_in_run);
    while (run.count < hopeful && track.at(newest - run.count) != nullptr) ++run.count;

    const std::int64_t unknown =
        std::min(newest - received_until_ - 1, predictor_.lateness_limit + hopeful);
    for (std::int64_t age = layout.press_lanes != 0 ? unknown : -1; age >= run.count; --age) {
        const TickInput* input = track.at(newest - age);
        if (input != nullptr && has_press(layout, *input))
            complete_ &= try_write({run.actor, &layout, 1, static_cast<std::uint32_t>(age)}, track);
    }
    // Redundancy gives way when the packet is full.
    for (; run.count > 0 && !try_write(run, track); run.count /= 2) complete_ = false;
    return out_.bit_count() > start;
}

bool UplinkWriter::try_write(const InputRun& run, const InputTrack& track) {
    const std::size_t mark = out_.bit_count();
    out_.write_flag(true);
    write_input_run(run, track, written_until_, out_);
    const bool fits = out_.bit_count() <= uplink_bits;
    if (!fits) out_.rewind(mark);
    return fits;
}

void UplinkWriter::note_sent() {
    predictor_.commands().note_sent();
    in_flight_.push() = complete_ ? written_until_ : received_until_;
}

void UplinkWriter::settle(Fate fate) {
    predictor_.commands().settle(fate);
    if (fate.delivered) received_until_ = std::max(received_until_, in_flight_.front());
    in_flight_.pop();
}

}  // namespace ft::detail
