#include "inspect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <span>

#include <nlohmann/json.hpp>

#include "foretick/data/replay_file.hpp"
#include "inspect_page.hpp"
#include "output.hpp"

namespace command {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::size_t rows_shown = 10;

std::string id_text(ft::ActorId id) { return fmt::format("{}.{}", id.index, id.generation); }

/// In ASCII, so that it is safe in a terminal too.
void print_line(const Json& json) {
    fmt::print("{}\n", json.dump(-1, ' ', true, Json::error_handler_t::replace));
}

Json json_of(const std::vector<ft::ReplayCost>& costs) {
    Json rows = Json::array();
    for (const ft::ReplayCost& cost : costs)
        rows.push_back({{"name", cost.name}, {"bits", cost.bits}, {"count", cost.count}});
    return rows;
}

Json json_of(const ft::ReplayInfo& info, const ft::ReplaySummary& summary) {
    Json corrections = Json::array();
    for (const ft::RecordedCorrection& each : summary.corrections) {
        corrections.push_back({{"tick", each.tick.number},
                               {"actor", id_text(each.actor)},
                               {"class", each.class_name},
                               {"field", each.field},
                               {"predicted", each.predicted},
                               {"server", each.server}});
    }
    return {{"game", info.game},
            {"version", info.version},
            {"recorded_on", info.player == ft::PlayerId::none ? "server" : "client"},
            {"player", static_cast<std::uint32_t>(info.player)},
            {"tick_rate", info.tick_rate},
            {"first_tick", info.first_tick.number},
            {"ticks", info.ticks},
            {"seconds", info.seconds()},
            {"bytes", info.bytes},
            {"cut_short", info.cut_short},
            {"traffic", summary.traffic},
            {"classes", json_of(summary.classes)},
            {"fields", json_of(summary.fields)},
            {"messages", json_of(summary.messages)},
            {"correction_count", summary.correction_count},
            {"corrections", std::move(corrections)}};
}

Json json_of(const ft::RecordedState& state) {
    Json actors = Json::array();
    for (const ft::RecordedActor& actor : state.actors) {
        Json fields = Json::object();
        for (const ft::FieldText& field : actor.fields) fields[field.name] = field.value;
        actors.push_back({{"id", id_text(actor.id)},
                          {"class", actor.class_name},
                          {"fields", std::move(fields)}});
    }
    return {{"tick", state.tick.number}, {"level", state.level}, {"actors", std::move(actors)}};
}

void print_costs(std::string_view title, std::string_view counted,
                 std::span<const ft::ReplayCost> costs) {
    if (costs.empty()) return;
    std::uint64_t total = 0;
    for (const ft::ReplayCost& cost : costs) total += cost.bits;
    fmt::print("\n{:>12} {:>6} {:>9}  {}\n", "bits", "share", counted, title);
    for (const ft::ReplayCost& cost : costs.first(std::min(costs.size(), rows_shown))) {
        fmt::print("{:>12} {:>5.1f}% {:>9}  {}\n", cost.bits,
                   100 * static_cast<double>(cost.bits) / static_cast<double>(total), cost.count,
                   printable(cost.name));
    }
    if (costs.size() > rows_shown) fmt::print("{:31}and {} more\n", "", costs.size() - rows_shown);
}

void print_corrections(const ft::ReplaySummary& summary) {
    fmt::print("\ncorrections: {}\n", summary.correction_count);
    const std::size_t shown = std::min(summary.corrections.size(), rows_shown);
    for (const ft::RecordedCorrection& each : std::span(summary.corrections).first(shown)) {
        const std::string subject =
            each.actor ? fmt::format("{} {} {}", each.class_name, id_text(each.actor), each.field)
                       : "a command";
        fmt::print("  tick {}, {}: predicted {}; server {}\n", each.tick.number, printable(subject),
                   printable(each.predicted), printable(each.server));
    }
    if (summary.correction_count > shown)
        fmt::print("  and {} more\n", summary.correction_count - shown);
}

void print_text(const ft::ReplayInfo& info, const ft::ReplaySummary& summary) {
    const bool server = info.player == ft::PlayerId::none;
    fmt::print("game:     {}\n", printable(info.game));
    fmt::print("recorded: on {}, in version {} of the format\n",
               server ? "the server"
                      : fmt::format("player {}'s client", static_cast<std::uint32_t>(info.player)),
               info.version);
    fmt::print("ticks:    {}", info.ticks);
    if (info.ticks == 0) return fmt::print("\n");
    fmt::print(", from {} to {}: {:.1f} s at {} Hz\n", info.first_tick.number,
               info.last_tick().number, info.seconds(), info.tick_rate);
    fmt::print("size:     {} bytes: {:.1f} a tick, and {} in the busiest second\n", info.bytes,
               static_cast<double>(info.bytes) / static_cast<double>(info.ticks),
               std::ranges::max(summary.traffic));
    print_costs("class, before compression", "spawns", summary.classes);
    print_costs("field", "changes", summary.fields);
    print_costs("call or event", "times", summary.messages);
    if (!server) print_corrections(summary);
}

void print_text(const ft::RecordedState& state) {
    fmt::print("tick {}{}{}: {} actor{}\n", state.tick.number,
               state.level.empty() ? "" : ", level ", printable(state.level), state.actors.size(),
               state.actors.size() == 1 ? "" : "s");
    for (const ft::RecordedActor& actor : state.actors) {
        fmt::print("\n{} {}\n", printable(actor.class_name), id_text(actor.id));
        for (const ft::FieldText& field : actor.fields)
            fmt::print("  {} = {}\n", printable(field.name), printable(field.value));
    }
}

ft::Result<> show(const ft::ReplayFile& file, const InspectFlags& flags) {
    const ft::ReplayInfo& info = file.info();
    if (info.cut_short) {
        fmt::print(stderr, "foretick: warning: {} is cut short; its first {} ticks can be played\n",
                   printable(flags.path), info.ticks);
    }
    if (flags.tick) {
        return file.state_at({*flags.tick}).map([&](const ft::RecordedState& state) {
            flags.json ? print_line(json_of(state)) : print_text(state);
        });
    }
    return file.summary().and_then([&](const ft::ReplaySummary& summary) -> ft::Result<> {
        flags.json ? print_line(json_of(info, summary)) : print_text(info, summary);
        if (!flags.page) return {};
        const std::string name = std::filesystem::path(flags.path).filename().string();
        return flags.page.write(inspect_page(name, info, summary));
    });
}

}  // namespace

int inspect(const InspectFlags& flags) {
    if (const ft::Result<> free = flags.page.check(flags.path); !free) return refuse(free.error());
    const ft::Result<> shown =
        ft::ReplayFile::open(flags.path).and_then([&](const ft::ReplayFile& file) {
            return show(file, flags);
        });
    return shown ? 0 : refuse(shown.error());
}

}  // namespace command
