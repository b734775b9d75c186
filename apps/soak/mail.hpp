#pragma once

#include <cstdint>
#include <optional>

#include "heroes.hpp"
#include "log.hpp"

namespace soak {

/// The reliable calls in one direction of one connection. Each must arrive whole, once and next.
class Mail {
public:
    Mail(Log& log, int client) : log_(log), client_(client) {}

    Letter write() {
        ++sent_;
        return {client_, sent_, body(sent_)};
    }

    void receive(const Letter& letter) {
        if (letter.client != client_) return;  // For the connection that this one has replaced.
        if (letter.number != ++received_ || letter.body != body(received_))
            log_.fail(Check::reliable, "client {}: letter {} came in the place of {}, or damaged",
                      client_, letter.number, received_);
    }

    [[nodiscard]] std::optional<Failure> unsettled() const {
        if (received_ == sent_) return std::nullopt;
        return Failure{Check::reliable, fmt::format("letter {} never came", received_ + 1)};
    }

private:
    /// Now and then of several fragments.
    static std::vector<std::uint8_t> body(std::uint32_t number) {
        Dice dice(number);
        std::vector<std::uint8_t> bytes(dice.below(dice.chance(0.08) ? 3000 : 20));
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(dice.next());
        return bytes;
    }

    Log& log_;
    int client_;
    std::uint32_t sent_ = 0;
    std::uint32_t received_ = 0;
};

}  // namespace soak
