#include "line.hpp"

#include <algorithm>

namespace soak {
namespace {

ft::Duration draw_latency(Climate climate, Dice& dice) {
    if (climate == Climate::narrow || climate == Climate::rough) return dice.time(0ms, 150ms);
    return dice.chance(0.1) ? 1s : dice.time(0ms, dice.one_of({50ms, 200ms, 1000ms}));
}

std::string summary(const ft::Faults& faults) {
    return fmt::format("{:.0f} ms, {:.0f}% loss, {:.0f} bit/s",
                       1000 * ft::to_seconds(faults.latency), 100 * faults.loss,
                       faults.bits_per_second);
}

}  // namespace

class Line::Plug final : public ft::Link {
public:
    explicit Plug(Line& line) : line_(line) {}

    void send(const ft::Address& to, ft::Bytes bytes, ft::Time /*now*/) override {
        line_.send(to, bytes);
    }
    std::optional<ft::Datagram> receive(ft::Time /*now*/) override { return line_.receive(); }
    [[nodiscard]] ft::Address address() const override { return line_.address(); }
    [[nodiscard]] bool secure() const override { return line_.link_.secure(); }

private:
    Line& line_;
};

Line::Line(const Stage& stage, ft::SimNetwork& network, const ft::Time& now, Dice dice)
    : stage_(stage),
      now_(now),
      dice_(dice),
      link_(network.add_link(), {}, dice_.next()),
      latency_(draw_latency(stage.plan.climate, dice_)) {}

std::unique_ptr<ft::Link> Line::plug() { return std::make_unique<Plug>(*this); }

ft::Faults Line::draw_faults() {
    const Climate climate = stage_.plan.climate;
    if (climate == Climate::calm) return {.latency = latency_};
    if (climate == Climate::narrow)
        return {.latency = latency_,
                .bits_per_second = stage_.plan.tick_rate * dice_.between(3000, 6000),
                .queue = 1s};
    const bool savage = climate == Climate::savage;
    return {.latency = latency_,
            .jitter = dice_.time(0ms, savage ? 80ms : 20ms),
            .loss = dice_.between(0, savage ? 0.3 : 0.15),
            .burst = dice_.between(1, savage ? 8 : 3),
            .duplicates = dice_.between(0, 0.2),
            .reordering = dice_.between(0, 0.2),
            .reorder_delay = dice_.time(10ms, savage ? 400ms : 60ms),
            .bits_per_second = dice_.chance(0.25) ? dice_.between(32e3, 200e3) : 0,
            .queue = dice_.one_of({100ms, 1000ms})};
}

void Line::change_weather() {
    if (now_ < next_change_) return;
    const Plan& plan = stage_.plan;
    const bool first = next_change_ == ft::Time::min();
    if (plan.stormy() && dice_.chance(0.2)) latency_ = draw_latency(plan.climate, dice_);
    ft::Faults out = draw_faults();
    ft::Faults in = draw_faults();
    next_change_ = plan.stormy() ? now_ + dice_.time(1s, 5s) : ft::Time::max();
    if (plan.stormy() && !first && dice_.chance(0.3)) {
        (dice_.chance(0.5) ? out : in).loss = 1;
        next_change_ = now_ + dice_.time(100ms, dice_.one_of({1s, 1s, 4s}));
    }
    // A link that says it is secure has promised not to.
    corruption_ = plan.stormy() && plan.encrypted ? dice_.between(0, 0.1) : 0;
    link_.set_faults(out, in);
    stage_.log.note("{}: up {}; down {}", address().to_string(), summary(out), summary(in));
}

void Line::heal() {
    if (!stage_.plan.calm()) latency_ = 10ms;
    link_.set_faults({.latency = latency_}, {.latency = latency_});
    corruption_ = 0;
    next_change_ = ft::Time::max();
}

ft::Bytes Line::damage(ft::Bytes bytes) {
    if (corruption_ == 0 || !dice_.chance(corruption_)) return bytes;
    damaged_.assign(bytes.begin(), bytes.end());
    const std::uint32_t at = dice_.below(static_cast<std::uint32_t>(bytes.size()));
    damaged_[at] ^= static_cast<std::uint8_t>(1U << dice_.below(8));
    if (dice_.chance(0.2)) damaged_.resize(at + 1);
    return damaged_;
}

void Line::send(const ft::Address& to, ft::Bytes bytes) {
    if (dead) return;
    if (bytes.size() > ft::max_datagram_size)
        stage_.log.fail(Check::connection, "a datagram has {} bytes", bytes.size());
    constexpr std::uint64_t fnv_prime = 0x100000001b3;
    std::uint64_t digest = stage_.log.digest;
    for (const std::uint8_t byte : bytes) digest = (digest ^ byte) * fnv_prime;
    stage_.log.digest = digest;
    if (tap) tap(to, bytes);
    link_.send(to, damage(bytes), now_);
}

std::optional<ft::Datagram> Line::receive() {
    std::optional<ft::Datagram> datagram = link_.receive(now_);
    if (datagram) datagram->bytes = damage(datagram->bytes);
    return datagram;
}

void Line::count_paths() const {
    stage_.log.reach(Path::queue_overflow,
                     link_.incoming_stats().overflowed + link_.outgoing_stats().overflowed);
}

}  // namespace soak
