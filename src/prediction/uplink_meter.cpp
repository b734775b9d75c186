#include "prediction/uplink_meter.hpp"

#include "replication/messages.hpp"

namespace ft::detail {

void UplinkMeter::count(Bytes payload) {
    CountingReader in(payload);
    const Tick newest = read_uplink_tick({}, in);
    std::size_t framing = in.take();
    while (in.read_flag()) {
        const MessageLayout* command = read_command(catalog_, 0, newest, in).command.layout;
        if (in.ok()) costs_.add({CostKind::command, nullptr, &command->name()}, in.take());
    }
    if (in.ok()) framing += in.take();
    while (in.read_flag()) {
        const InputRun run = read_input_run(catalog_, in);
        read_inputs(run, in, [](const TickInput& /*input*/) {});
        if (in.ok()) costs_.add({CostKind::input, nullptr, &run.input->name()}, in.take());
    }
    costs_.add_rest({CostKind::framing}, framing, in);
}

CostKey UplinkMeter::purpose(Bytes message) const {
    BitReader in(message);
    const MessageKind kind = read_kind(in);
    read_id(in);
    const std::uint32_t index = in.read_below(catalog_.rpcs.size());
    if (kind != MessageKind::call || !in.ok()) return {CostKind::session};
    return {CostKind::call, nullptr, &catalog_.rpcs[index].name()};
}

}  // namespace ft::detail
