#include "platform/fleet/figures.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>
#include <vector>

namespace ft::fleet {
namespace {

template <class Stats>
struct Total {
    std::string_view name;
    std::string_view help;
    std::uint64_t Stats::* value;
};

constexpr std::array<Total<ConnectionStats>, 5> connection_totals{{
    {"sent_bytes_total", "Bytes sent to players, before encryption.", &ConnectionStats::bytes_sent},
    {"received_bytes_total", "Bytes from players, decrypted.", &ConnectionStats::bytes_received},
    {"sent_packets_total", "Packets sent to players.", &ConnectionStats::packets_sent},
    {"received_packets_total", "Packets from players.", &ConnectionStats::packets_received},
    {"lost_packets_total", "Sent packets that were lost.", &ConnectionStats::packets_lost},
}};

constexpr std::array<Total<PlayerStats>, 4> player_totals{{
    {"received_inputs_total", "Inputs from players.", &PlayerStats::inputs_received},
    {"missing_inputs_total", "Ticks run without their own input.", &PlayerStats::inputs_missing},
    {"accepted_commands_total", "Commands accepted.", &PlayerStats::commands_accepted},
    {"rejected_commands_total", "Commands rejected.", &PlayerStats::commands_rejected},
}};

constexpr std::array<std::pair<std::string_view, std::uint64_t DropStats::*>, 6> drop_causes{{
    {"oversized", &DropStats::oversized},
    {"malformed", &DropStats::malformed},
    {"unauthentic", &DropStats::unauthentic},
    {"replayed", &DropStats::replayed},
    {"unexpected", &DropStats::unexpected},
    {"refused", &DropStats::refused},
}};

class Exposition {
public:
    void begin(std::string_view name, prometheus::MetricType type, std::string_view help) {
        prometheus::MetricFamily& family = families.emplace_back();
        family.name.append("foretick_").append(name);
        family.help = help;
        family.type = type;
    }

    void labelled(const char* label, std::string_view value, std::uint64_t count) {
        prometheus::ClientMetric& metric = families.back().metric.emplace_back();
        metric.label.emplace_back().name = label;
        metric.label.back().value = value;
        metric.counter.value = static_cast<double>(count);
    }

    void single(std::string_view name, std::string_view help, std::uint64_t value) {
        begin(name, name.ends_with("_total") ? counter : prometheus::MetricType::Gauge, help);
        prometheus::ClientMetric& metric = families.back().metric.emplace_back();
        metric.counter.value = metric.gauge.value = static_cast<double>(value);
    }

    void by_reason(std::string_view family, std::string_view help,
                   const Figures::ByReason& counts) {
        begin(family, counter, help);
        for (std::size_t i = 0; i < counts.size(); ++i)
            labelled("reason", ft::to_string(static_cast<DisconnectReason>(i)), counts[i]);
    }

    void histogram(std::string_view name, std::string_view help, const Histogram& times) {
        begin(name, prometheus::MetricType::Histogram, help);
        auto& histogram = families.back().metric.emplace_back().histogram;
        histogram.sample_sum = times.sum;
        for (std::size_t i = 0; i < times.counts.size(); ++i) {
            histogram.sample_count += times.counts[i];
            const double bound = i < times.bounds.size() ? times.bounds[i] : HUGE_VAL;
            histogram.bucket.push_back({histogram.sample_count, bound});
        }
    }

    static constexpr prometheus::MetricType counter = prometheus::MetricType::Counter;
    std::vector<prometheus::MetricFamily> families;
};

}  // namespace

void Histogram::add(Duration total, std::int64_t count) {
    const double each = to_seconds(total / count);
    counts[std::lower_bound(bounds.begin(), bounds.end(), each) - bounds.begin()] += count;
    sum += to_seconds(total);
}

void Figures::add_traffic(const PlayerStats& before, const PlayerStats& now) {
    for (const auto& total : connection_totals) {
        traffic.connection.*total.value +=
            now.connection.*total.value - before.connection.*total.value;
    }
    for (const auto& total : player_totals)
        traffic.*total.value += now.*total.value - before.*total.value;
}

std::string Figures::to_text() const {
    Exposition out;
    out.single("players", "Players, with those who may still come back.", players);
    out.single("max_players", "The most players that are admitted.", max_players);
    out.single("allocated", "1 once Agones has allocated the server.", allocated ? 1 : 0);
    out.single("draining", "1 while the server drains.", draining ? 1 : 0);
    out.single("agones_reachable", "1 if the last ping was answered.", agones_reachable ? 1 : 0);
    out.single("joins_total", "Players who have joined.", joins);
    out.by_reason("leaves_total", "Players who have left.", leaves);
    out.by_reason("refusals_total", "Refusals of clients, as logged.", refusals);
    out.begin("dropped_datagrams_total", Exposition::counter,
              "Datagrams that were dropped unread.");
    for (const auto& [cause, count] : drop_causes) out.labelled("cause", cause, drops.*count);
    for (const auto& total : connection_totals)
        out.single(total.name, total.help, traffic.connection.*total.value);
    for (const auto& total : player_totals)
        out.single(total.name, total.help, traffic.*total.value);
    out.histogram("tick_duration_seconds", "How long each tick took, sending included.", ticks);
    out.histogram("round_trip_seconds", "Each player's round trip, twice a second.", round_trips);
    return prometheus::TextSerializer().Serialize(out.families);
}

}  // namespace ft::fleet
