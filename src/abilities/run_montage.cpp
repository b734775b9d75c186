#include "abilities/runner.hpp"
#include "abilities/stage.hpp"

namespace ft {

using namespace detail::abilities;

namespace {

Playback playback_of(const Turn& turn, const MontageState& state) {
    return {turn.operation.book, state, turn.operation.world.options().tick_rate};
}

void set_montage(const Turn& turn, const MontageState& state) {
    turn.runner.own.montage = state;
    turn.operation.stage_changed = true;
}

/// Nothing after reporting that the montage has no such section.
std::optional<double> start_of(const Turn& turn, Id montage, std::string_view name) {
    NameTable names;
    const auto& sections = turn.operation.book.montages[montage].sections;
    for (const MontageRule::Section& section : sections) names.add(section.name.text);
    const std::optional<Id> id = look_up(turn.operation.world, names, "section", name);
    return id ? std::optional(sections[*id].start) : std::nullopt;
}

double sane_rate(double rate) {
    constexpr double fastest = 1000;
    return rate > 0 ? std::min(rate, fastest) : 0;
}

}  // namespace

void Run::play_montage(std::string_view name, const MontageOptions& options) {
    const Rulebook& book = turn_.operation.book;
    const std::optional<Id> id =
        look_up(turn_.operation.world, book.montages.names, "montage", name);
    if (!id || turn_.live() == nullptr) return;
    const std::optional<double> start =
        options.section.empty() ? 0 : start_of(turn_, *id, options.section);
    if (!start) return;
    const std::uint64_t identity = std::uint64_t{turn_.run.steps_run} << 48 |
                                   std::uint64_t{*id} << 32 |
                                   static_cast<std::uint32_t>(turn_.handle);
    const MontageState state{
        .serial = static_cast<std::uint32_t>(Random(identity).next() >> 48) + 1,
        .rule = *id,
        .run = turn_.handle,
        .rate = sane_rate(value(options.rate)),
        .length = book.montages[*id].length};
    set_montage(turn_, playback_of(turn_, state).moved(*start, tick()));
}

void Run::jump_to_section(std::string_view section) {
    const MontageState& state = turn_.runner.own.montage;
    if (state.run != turn_.handle) return;
    if (const std::optional<double> start = start_of(turn_, state.rule, section))
        set_montage(turn_, playback_of(turn_, state).moved(*start, tick()));
}

void Run::set_montage_rate(double rate) {
    MontageState state = turn_.runner.own.montage;
    if (state.run != turn_.handle) return;
    state.position = playback_of(turn_, state).at(tick()).position;
    state.since = tick();
    state.rate = sane_rate(rate);
    set_montage(turn_, state);
}

void Run::stop_montage() {
    if (turn_.runner.own.montage.run == turn_.handle) set_montage(turn_, {});
}

}  // namespace ft
