#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "data/scenario_agenda.hpp"
#include "data/scenario_messages.hpp"
#include "data/scenario_observer.hpp"
#include "foretick/session/test_bed.hpp"

namespace ft::detail::data {

/// One run of a script whose names have been checked.
class Stage {
public:
    /// Adds its systems and listeners to `game`, which it must outlive. It keeps `options`.
    Stage(const Script& script, Game& game, const ScenarioOptions& options);
    Stage(const Stage&) = delete;
    Stage& operator=(const Stage&) = delete;
    ~Stage() = default;

    void run(ScenarioResult& result);

private:
    struct Machine {
        World& world;
        Client* client;  // Null for the server.
        Observer observer;
        Agenda requests{};  // On the server, those that come after the players'.
        std::optional<MessageLog> messages{};
    };

    void listen(Game& game);
    void relay(const auto& news);
    Result<> assemble();
    void begin(const std::vector<Client*>& clients);
    void schedule();
    [[nodiscard]] Machine& machine_of(const Name& actor);
    [[nodiscard]] Ticks tick_of(const World& world) const { return world.tick() - zero_; }
    void work_through(Agenda& agenda, Machine& machine, Ticks tick);
    void perform(const Action& action, Machine& machine);
    void look(Machine& machine);
    bool look_at_all();

    const Script& script_;
    const Game& game_;
    const ScenarioOptions& options_;
    Record record_;
    Chronicle chronicle_;
    std::vector<ActorId> cast_;
    Agenda changes_;
    Agenda early_requests_;         // Of the actors that are listed before the first player.
    std::deque<Machine> machines_;  // Empty until time zero is set. The server is first.
    Tick zero_;
    std::optional<TestBed> bed_;  // Last, since its worlds call the rest.
};

}  // namespace ft::detail::data
