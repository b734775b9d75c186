#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "foretick/prediction/prediction.hpp"
#include "log.hpp"

namespace soak {

/// Requires that each of a client's predictions ends, and that its delegates fire once, in order.
class Keys {
public:
    Keys(Log& log, int client) : log_(log), client_(client) {}

    void watch(const ft::Prediction& prediction, const ft::World& world, std::string what,
               const std::function<void(ft::Verdict)>& decided);
    [[nodiscard]] std::optional<Failure> unsettled() const;

private:
    struct Open {
        std::string what;
        int delegates = 0;
    };

    void fired(std::uint64_t number, const ft::World& world, bool is_verdict);

    Log& log_;
    int client_;
    std::uint64_t watched_ = 0;
    std::map<std::uint64_t, Open> open_;
};

}  // namespace soak
