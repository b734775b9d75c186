#include "prediction/uplink.hpp"

namespace ft::detail {
namespace {

constexpr unsigned tick_bits = 16;
constexpr unsigned ordinal_bits = 8;
constexpr unsigned count_order = 2;
constexpr std::uint64_t any_number = std::uint64_t{1} << 32;

const MessageLayout* read_message_type(const Messages& messages, BitReader& in) {
    const std::uint32_t index = in.read_below(messages.size());
    return in.ok() ? &messages[index] : nullptr;
}

}  // namespace

void write_uplink_tick(Tick newest, BitWriter& out) {
    out.write(static_cast<std::uint16_t>(newest.number), tick_bits);
}

Tick read_uplink_tick(Tick server_tick, BitReader& in) {
    return server_tick + static_cast<std::int16_t>(in.read(tick_bits) -
                                                   static_cast<std::uint64_t>(server_tick.number));
}

void write_command(const SentCommand& sent, Tick newest, BitWriter& out) {
    const Command& command = sent.command;
    out.write(static_cast<std::uint8_t>(sent.ordinal), ordinal_bits);
    // The keys of commands that failed on the client are skipped.
    out.write_number(command.key.root_number() - first_key_number - sent.ordinal);
    out.write_number(sent.base_distance);
    out.write_signed(newest - command.stamp, count_order);
    out.write_number(command.view.steps, ViewLag::order);
    if (out.write_flag(static_cast<bool>(sent.spawn))) {
        out.write_number(sent.spawn.current);
    } else {
        write_id(command.actor, out);
    }
    out.write_number(command.layout->index);
    write_buffer(command.bytes, out);
    if (!out.write_flag(command.input.has_value())) return;
    out.write_number(sent.input->index);
    write_input(*sent.input, *command.input, nullptr, out);
}

SentCommand read_command(const Catalog& catalog, std::uint32_t next_ordinal, Tick newest,
                         BitReader& in) {
    SentCommand sent;
    Command& command = sent.command;
    sent.ordinal = next_ordinal - static_cast<std::uint8_t>(next_ordinal - in.read(ordinal_bits));
    command.key = PredictionKey::root(PredictionKey::Origin::command,
                                      first_key_number + sent.ordinal + in.read_below(any_number));
    sent.base_distance = in.read_below(max_open_commands);
    command.stamp = newest - static_cast<std::int32_t>(in.read_signed(count_order));
    command.view.steps = in.read_below(ViewLag::limit, ViewLag::order);
    if (in.read_flag()) {
        sent.spawn = {in.read_number()};
    } else {
        command.actor = read_id(in);
    }
    command.layout = read_message_type(catalog.commands, in);
    read_buffer(command.bytes, in);
    if (command.bytes.size() > max_command_bytes) in.fail();
    if (in.read_flag()) sent.input = read_message_type(catalog.inputs, in);
    if (sent.input != nullptr) read_input(*sent.input, command.input.emplace(), false, in);
    return sent;
}

void write_input_run(const InputRun& run, const InputTrack& track, Tick newest, BitWriter& out) {
    write_id(run.actor, out);
    out.write_number(run.input->index);
    out.write_number(run.age);
    out.write_number(run.count - 1, count_order);
    const TickInput* previous = nullptr;
    for (Tick tick = newest - run.age - (run.count - 1); tick <= newest - run.age; ++tick) {
        write_input(*run.input, *track.at(tick), previous, out);
        previous = track.at(tick);
    }
}

InputRun read_input_run(const Catalog& catalog, BitReader& in) {
    InputRun run{.actor = read_id(in)};
    run.input = read_message_type(catalog.inputs, in);
    run.age = in.read_below(any_number);
    run.count = in.read_below(max_inputs_in_run, count_order) + 1;
    return run;
}

void read_inputs(const InputRun& run, BitReader& in,
                 const std::function<void(const TickInput&)>& visit) {
    TickInput input;
    for (std::uint32_t read = 0; read < run.count && in.ok(); ++read) {
        read_input(*run.input, input, read > 0, in);
        if (in.ok()) visit(input);
    }
}

}  // namespace ft::detail
