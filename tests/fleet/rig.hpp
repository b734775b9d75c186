#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "fleet/mock_sidecar.hpp"
#include "foretick/platform/fleet.hpp"
#include "foretick/session/client.hpp"

// Threads and sockets keep real time, so these tests wait for what must happen. Nothing in them
// depends on how long that takes.

namespace ft::test {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::Not;

inline constexpr Key backend_key{1, 2, 3, 4, 5, 6, 7, 8, 9};

/// Calls `done` until it is true, which it gives a minute.
bool eventually(const std::function<bool()>& done);

/// A port of a node, which forwards to the port that a server has bound.
class NodePort {
public:
    NodePort();
    [[nodiscard]] Address address() const { return front_->address(); }
    void forward_to(const Address& server);

    /// A patch that makes this the GameServer's address.
    [[nodiscard]] std::string as_patch() const;

private:
    std::unique_ptr<Link> front_;
    std::map<Address, std::unique_ptr<Link>> backs_;
};

/// A folder that goes when the test ends.
class Scratch {
public:
    Scratch();
    ~Scratch();

    [[nodiscard]] std::string path(const std::string& name) const;
    /// Returns the path.
    std::string write(const std::string& name, const std::string& bytes) const;
    [[nodiscard]] std::string read(const std::string& name) const;

private:
    std::filesystem::path folder_;
};

/// A fleet's server on loopback, with its log, its clients and a sidecar.
class Rig : public testing::Test {
protected:
    Rig();

    [[nodiscard]] Result<FleetServer> create() const;
    void start();
    void start_with_agones();
    Client& connect(const ClientOptions& settings = {});
    Client& connect_with_token(const Address& server, std::uint64_t client_id = 1);
    /// Connects a client, and waits until it plays.
    Client& join();

    void step();
    bool run_until(const std::function<bool()>& done);
    bool run_until_state(const std::string& state);
    /// Gives the server time to do what it should not.
    void run_for_pings(std::size_t count = 10);

    [[nodiscard]] std::vector<std::string> logged(const std::string& event) const;
    [[nodiscard]] std::string whole_log() const;
    /// Waits for the event, and gives a field of its last line.
    std::string await(const std::string& event, const std::string& field = "event");

private:
    mutable std::mutex log_mutex_;
    std::vector<std::string> log_;

protected:
    MockSidecar sidecar;
    NodePort node;
    FleetOptions options;
    Duration skipped{};  ///< How far the game's clock is ahead of the real one.
    std::vector<Allocation> allocations;
    std::optional<FleetServer> fleet;
    std::list<Client> clients;
};

}  // namespace ft::test
