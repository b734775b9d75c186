#pragma once

#include <functional>
#include <memory>

#include "foretick/transport/sim_network.hpp"
#include "stage.hpp"

namespace soak {

/// One machine's place on the network. It outlives the programs that use it, so that what they
/// sent still arrives, and so that a server can start again at the same address.
class Line {
public:
    /// `now` is true time, which it keeps reading: the clocks of machines drift.
    Line(const Stage& stage, ft::SimNetwork& network, const ft::Time& now, Dice dice);

    /// It must not outlive the line.
    [[nodiscard]] std::unique_ptr<ft::Link> plug();
    [[nodiscard]] ft::Address address() const { return link_.address(); }

    /// Draws new faults now and then. For a client's line.
    void change_weather();
    void heal();
    void flush() { link_.flush(now_); }
    void count_paths() const;

    [[nodiscard]] ft::Duration round_trip() const { return 2 * latency_; }
    [[nodiscard]] bool has_damaged() const { return !damaged_.empty(); }

    bool dead = false;  ///< Nothing leaves, as after a crash.
    /// Sees each datagram that leaves.
    std::function<void(const ft::Address& to, ft::Bytes)> tap;

private:
    class Plug;

    ft::Faults draw_faults();
    void send(const ft::Address& to, ft::Bytes bytes);
    std::optional<ft::Datagram> receive();
    ft::Bytes damage(ft::Bytes bytes);

    const Stage& stage_;
    const ft::Time& now_;
    Dice dice_;
    ft::FaultyLink link_;
    ft::Duration latency_{};
    ft::Time next_change_ = ft::Time::min();
    double corruption_ = 0;
    std::vector<std::uint8_t> damaged_;
};

}  // namespace soak
