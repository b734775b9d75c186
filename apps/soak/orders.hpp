#pragma once

#include <map>
#include <optional>
#include <set>

#include "heroes.hpp"
#include "keys.hpp"
#include "stage.hpp"

namespace soak {

/// One client's inputs and pokes, and what each side has made of them.
class Orders {
public:
    Orders(const Stage& stage, Keys& keys, int client)
        : stage_(stage), log_(stage.log), keys_(keys), client_(client) {}

    // On the client.
    Input sample(ft::Actor hero, Dice& dice);
    void poke(ft::Actor hero, Dice& dice);
    void predicted(const Input& input);
    void predicted(const Poke& poke, const Input& input);
    /// After each update.
    void check(const ft::Client& client);

    // On the server.
    void ran(const Input& input, ft::Tick tick);
    void ran(const Poke& poke, ft::Actor hero, const ft::Step& step);

    [[nodiscard]] std::optional<Failure> unsettled() const;

    ft::Duration input_delay{};

private:
    struct Order {
        ft::Prediction prediction;
        std::uint32_t base = 0;
        std::uint16_t mark = 0;  // Of the input that it first ran with on the client.
        std::optional<ft::Verdict> by_server;
        bool drawn = false;
    };

    void decided(std::uint32_t number, ft::Actor hero, ft::Verdict verdict);
    void check_spawns(const ft::World& world);
    void check_overlays(const ft::Client& client);

    const Stage& stage_;
    Log& log_;
    Keys& keys_;
    int client_;
    glm::vec2 stick_{0};
    std::uint16_t presses_ = 0;
    std::set<std::uint16_t> presses_run_;
    std::map<std::uint16_t, ft::Tick> pressed_at_;
    std::map<std::uint32_t, Order> orders_;
    std::set<std::uint64_t> keys_used_;
    std::uint32_t last_run_ = 0;
    std::uint32_t last_rejected_ = 0;  // In this update.
    ft::Tick tick_;
};

}  // namespace soak
