#include "transport/dial_rig.hpp"

#include <algorithm>

namespace ft::dial_test {

Address at(std::string_view text) { return Address::parse(text).value(); }

Blob blob(Bytes bytes) { return {bytes.begin(), bytes.end()}; }

Key key_of(std::uint8_t byte) {
    Key key{};
    key.fill(byte);
    return key;
}

class DialRig::Socket final : public Link {
public:
    Socket(DialRig& rig, const Address& address) : rig_(&rig), address_(address) {}

    void send(const Address& to, Bytes bytes, Time /*now*/) override {
        Sent sent{address_, to, blob(bytes)};
        rig_->log.push_back(sent);
        if (!rig_->route || rig_->route(sent)) rig_->inject(sent);
    }

    std::optional<Datagram> receive(Time /*now*/) override {
        std::deque<Sent>& inbox = rig_->inboxes_[address_];
        if (inbox.empty()) return std::nullopt;
        last_ = std::move(inbox.front());
        inbox.pop_front();
        return Datagram{last_.from, last_.bytes};
    }

    [[nodiscard]] Address address() const override { return address_; }
    [[nodiscard]] bool secure() const override { return rig_->secure_; }
    [[nodiscard]] std::uint64_t identity(const Address& peer) const override { return peer.port; }

private:
    DialRig* rig_;
    Address address_;
    Sent last_;
};

DialRig::DialRig(bool secure_links, std::uint64_t seed) : secure_(secure_links), random_(seed) {}

Environment DialRig::environment() {
    return {
        .entropy =
            [this](std::span<std::uint8_t> bytes) {
                for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random_.next());
            },
        .unix_seconds = [this] { return unix_at_zero + now.time_since_epoch() / 1s; },
    };
}

std::unique_ptr<Link> DialRig::link(const Address& address) {
    return std::make_unique<Socket>(*this, address);
}

Listener& DialRig::listen(const ListenOptions& options) {
    server = Listener::create(link(server_address), options, environment()).value();
    return *server;
}

Dialer& DialRig::dial(const ConnectOptions& options, std::optional<Address> from) {
    if (!from) {
        from = at("10.0.0.0:5000");
        ++hosts_;
        from->bytes[2] = static_cast<std::uint8_t>(hosts_ >> 8U);
        from->bytes[3] = static_cast<std::uint8_t>(hosts_);
    }
    std::unique_ptr<Link> own = link(*from);
    if (faults) own = std::make_unique<FaultyLink>(std::move(own), *faults, random_.next());
    const auto addresses = dialled.empty() ? std::vector{server_address} : dialled;
    return *clients.emplace_back(
        Dialer::create(std::move(own), addresses, options, environment()).value());
}

Dialer& DialRig::join(const ConnectOptions& options, std::optional<Address> from) {
    Dialer& client = dial(options, from);
    run_until([&] { return state(client) != "dialling"; });
    return client;
}

void DialRig::crash(const Dialer& dialer) {
    client_payloads.erase(&dialer);
    std::erase_if(clients, [&](const auto& each) { return each.get() == &dialer; });
}

void DialRig::step() {
    now += step_length;
    if (server && !server_frozen) {
        server->receive(now, *this);
        server->flush(now);
    }
    for (const auto& client : clients) {
        while (const auto packet = client->receive(now)) {
            if (packet->payload.empty()) continue;
            client_payloads[client.get()].push_back(blob(packet->payload));
        }
        client->flush(now);
    }
}

void DialRig::run(Duration duration) {
    run_until([] { return false; }, duration);
}

Duration DialRig::run_until(const std::function<bool()>& done, Duration limit) {
    const Time start = now;
    while (!done() && now - start < limit) step();
    return now - start;
}

bool DialRig::all_joined() const {
    return std::ranges::all_of(clients, [](auto& each) { return state(*each) == "connected"; });
}

void DialRig::inject(const Sent& sent) { inboxes_[sent.to].push_back(sent); }

std::vector<Blob> DialRig::exchange(const Address& from, Bytes bytes) {
    const std::size_t before = log.size();
    inject({from, server_address, blob(bytes)});
    server->receive(now, *this);
    std::vector<Blob> replies;
    for (const Sent& sent : std::span(log).subspan(before)) {
        if (sent.to == from) replies.push_back(sent.bytes);
    }
    return replies;
}

void DialRig::connected(PeerIndex /*index*/, const Peer& peer) { arrivals.push_back(peer); }

void DialRig::received(PeerIndex index, const Packet& packet) {
    if (!packet.payload.empty()) server_payloads[index].push_back(blob(packet.payload));
}

void DialRig::disconnected(PeerIndex index, const Disconnect& why) {
    farewells.push_back({index, why});
}

void DialRig::refused(const Address& /*from*/, const Disconnect& why) { refusals.push_back(why); }

std::string_view state(Dialer& dialer) {
    if (dialer.ended()) return to_string(dialer.ended()->reason);
    return dialer.connection() != nullptr ? "connected" : "dialling";
}

std::string_view last_reason(const std::vector<Disconnect>& refusals) {
    return refusals.empty() ? "none" : to_string(refusals.back().reason);
}

std::string_view last_reason(const std::vector<Farewell>& farewells) {
    return farewells.empty() ? "none" : to_string(farewells.back().why.reason);
}

}  // namespace ft::dial_test
