#pragma once

#include <map>
#include <set>

#include "chronicle.hpp"
#include "log.hpp"

namespace soak {

/// Holds one client's things to the six guarantees of replication.
class ThingWitness {
public:
    ThingWitness(Log& log, const Schema& schema, Clearance& clearance, int client)
        : log_(log), schema_(schema), clearance_(clearance), client_(client) {}

    // What the model says, on each tick that the server sends.
    void record(ft::Actor original, bool placed, const Sight& sight, const Digest& state);
    void owe(ft::ActorId actor, Token reliable_call) { owed_[reliable_call] = actor; }
    /// Calls on the actors that the old level placed are owed no longer.
    void leave_level();

    void listen(ft::World& world);
    /// After each update.
    void check(const ft::World& world);
    /// What the client still lacks of a world at rest.
    [[nodiscard]] std::optional<Failure> unsettled(const ft::World& world) const;

private:
    struct Copy {
        ft::Actor actor;
        Digest checked;
        Digest notified;
        std::optional<ft::Tick> shown;  // The earliest tick that it can stand for.
        bool member = false;            // When it was last checked.
    };

    struct File {
        Chronicle chronicle;
        bool alive = true;
        Copy copy;
    };

    File* file_of(ft::Actor actor);
    std::vector<Ticks> check_state(File& file, const Digest& state, bool just_released);
    void check_notified(const Copy& copy, Digest state);
    void check_notification(ft::Actor actor, Field field, const Thing& old);
    void check_call(ft::Actor actor, const Ping& ping, bool reliable);
    [[nodiscard]] std::string difference(const File& file, ft::Actor copy) const;

    Log& log_;
    const Schema& schema_;
    Clearance& clearance_;
    int client_;
    ThingListener listener_;
    std::map<ft::ActorId, File> files_;
    std::map<Token, ft::ActorId> owed_;
    std::set<Token> pings_;
    std::uint32_t last_reliable_ = 0;
};

}  // namespace soak
