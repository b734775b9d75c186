#include "fleet/rig.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <thread>

#include "foretick/platform/environment.hpp"
#include "foretick/platform/run.hpp"
#include "foretick/platform/udp.hpp"

namespace ft::test {
namespace {

Time now() { return std::chrono::steady_clock::now(); }
Game empty_game() { return Game({.name = "empty"}); }

}  // namespace

bool eventually(const std::function<bool()>& done) {
    for (const Time deadline = now() + 60s; now() < deadline; std::this_thread::sleep_for(1ms)) {
        if (done()) return true;
    }
    return false;
}

NodePort::NodePort() : front_(open_udp("127.0.0.1:0").value()) {}

void NodePort::forward_to(const Address& server) {
    while (const auto datagram = front_->receive(now())) {
        std::unique_ptr<Link>& back = backs_[datagram->from];
        if (!back) back = open_udp("127.0.0.1:0").value();
        back->send(server, datagram->bytes, now());
    }
    for (const auto& [client, back] : backs_) {
        back->flush(now());
        while (const auto reply = back->receive(now())) front_->send(client, reply->bytes, now());
    }
    front_->flush(now());
}

std::string NodePort::as_patch() const {
    return fmt::format(
        R"({{"status": {{"address": "127.0.0.1", "ports": [{{"name": "game", "port": {}}}]}}}})",
        address().port);
}

Scratch::Scratch() {
    std::string pattern = testing::TempDir() + "fleet-XXXXXX";
    detail::require(mkdtemp(pattern.data()) != nullptr, "there is no room for a folder");
    folder_ = pattern;
}

Scratch::~Scratch() { std::filesystem::remove_all(folder_); }

std::string Scratch::path(const std::string& name) const { return (folder_ / name).string(); }

std::string Scratch::write(const std::string& name, const std::string& bytes) const {
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
}

std::string Scratch::read(const std::string& name) const {
    std::ifstream file(path(name), std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
}

Rig::Rig() {
    options.address = "127.0.0.1:0";
    options.metrics_address = "127.0.0.1:0";
    options.server.listen.timeout = 24h;
    options.health_interval = 10ms;
    options.hang_timeout = 24h;
    options.log_format = LogFormat::json;
    options.write_log = [this](std::string_view line) {
        const std::lock_guard lock(log_mutex_);
        log_.emplace_back(line);
    };
}

Result<FleetServer> Rig::create() const { return FleetServer::create(empty_game(), options); }

void Rig::start() {
    Result<FleetServer> made = create();
    if (!made) detail::panic(made.error().message);
    fleet = std::move(*made);
    fleet->on_allocated(
        [this](const Allocation& allocation) { allocations.push_back(allocation); });
}

void Rig::start_with_agones() {
    options.agones_port = sidecar.port();
    start();
}

Client& Rig::connect(const ClientOptions& settings) {
    ClientOptions patient = settings;
    patient.connect.timeout = 24h;
    const std::string address = settings.connect.token ? "" : fleet->server().address().to_string();
    return clients.emplace_back(ft::connect(empty_game(), address, patient).value());
}

Client& Rig::connect_with_token(const Address& server, std::uint64_t client_id) {
    const TokenOptions terms{.server = server, .client_id = client_id, .timeout = -1s};
    return connect(
        {.connect = {.token = make_token(backend_key, terms, system_environment()).value()}});
}

Client& Rig::join() {
    Client& client = connect();
    EXPECT_TRUE(run_until([&] { return client.playing(); }));
    return client;
}

void Rig::step() {
    if (fleet) {
        fleet->update(now() + skipped);
        node.forward_to(fleet->server().address());
    }
    for (Client& client : clients) client.update(now());
}

bool Rig::run_until(const std::function<bool()>& done) {
    return eventually([&] {
        step();
        return done();
    });
}

bool Rig::run_until_state(const std::string& state) {
    return run_until([&] {
        const std::vector<std::string> lines = logged("agones_state");
        return !lines.empty() && json_at(lines.back(), "/state") == state;
    });
}

void Rig::run_for_pings(std::size_t count) {
    const std::size_t goal = sidecar.count("/health") + count;
    EXPECT_TRUE(run_until([&] { return sidecar.count("/health") >= goal; }));
}

std::vector<std::string> Rig::logged(const std::string& event) const {
    const std::string mark = fmt::format(R"("event":"{}")", event);
    const std::lock_guard lock(log_mutex_);
    std::vector<std::string> lines = log_;
    std::erase_if(lines, [&](const auto& line) { return line.find(mark) == std::string::npos; });
    return lines;
}

std::string Rig::whole_log() const {
    const std::lock_guard lock(log_mutex_);
    std::string text;
    for (const std::string& line : log_) text += line + '\n';
    return text;
}

std::string Rig::await(const std::string& event, const std::string& field) {
    if (!run_until([&] { return !logged(event).empty(); })) return "never logged:\n" + whole_log();
    return json_at(logged(event).back(), '/' + field);
}

}  // namespace ft::test
