#include "transport/listener.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "transport/netcode/gate.hpp"
#include "transport/options.hpp"
#include "transport/plain.hpp"

namespace ft {

using namespace std::chrono_literals;
using transport::Line;

namespace {

/// A server reads about every millisecond, and a look at all of its lines is not free.
constexpr Duration watch_interval = 10ms;

constexpr transport::Rate refusal_reports_each_host{.burst = 4, .interval = 1s};
constexpr transport::Rate refusal_reports_in_all{.burst = 32, .interval = 100ms};

}  // namespace

Result<std::unique_ptr<Listener>> Listener::create(std::unique_ptr<Link> link,
                                                   const ListenOptions& options,
                                                   Environment environment, Returns returns) {
    return transport::check(options, link.get(), environment).map([&] {
        ListenOptions widened = options;
        if (returns == Returns::allowed) widened.max_clients += places_for_returns;
        return std::unique_ptr<Listener>(
            new Listener(std::move(link), widened, std::move(environment), returns));
    });
}

Listener::Listener(std::unique_ptr<Link> link, const ListenOptions& options,
                   Environment environment, Returns returns)
    : port_{.link = std::move(link)},
      max_clients_(options.max_clients),
      returns_(returns),
      timeout_(options.timeout),
      refusal_reports_(refusal_reports_each_host, refusal_reports_in_all, environment),
      connected_(std::size_t{2} * options.max_clients, transport::AddressHash(environment)),
      gate_(port_.link->secure()
                ? transport::plain::make_gate(port_, options, environment)
                : transport::netcode::make_gate(port_, options, std::move(environment))) {}

void Listener::receive(Time now, Events& events) {
    for (int count = 0; count < max_datagrams_per_receive; ++count) {
        const std::optional<Datagram> datagram = port_.link->receive(now);
        if (!datagram) break;
        read(*datagram, now, events);
    }
    if (now >= next_watch_) watch(now, events);
    port_.link->flush(now);
}

void Listener::watch(Time now, Events& events) {
    next_watch_ = now + watch_interval;
    for (PeerIndex index = 0; index < lines_.size(); ++index) {
        if (lines_[index]->ended()) continue;
        lines_[index]->watch(now);
        report_if_ended(index, events);
    }
}

void Listener::read(const Datagram& datagram, Time now, Events& events) {
    if (datagram.bytes.size() > max_datagram_size) {
        ++drops_.oversized;
        return;
    }
    if (const auto found = connected_.find(datagram.from); found != connected_.end()) {
        const PeerIndex index = found->second;
        const Line::Reading reading = lines_[index]->read(datagram.bytes, drops_, now);
        report_if_ended(index, events);
        if (reading.packet) events.received(index, *reading.packet);
        if (!reading.for_gate) return;
    }
    read_handshake(datagram, now, events);
}

void Listener::read_handshake(const Datagram& datagram, Time now, Events& events) {
    const auto refuse = [&](const transport::Refusal& refusal) {
        ++drops_.refused;
        if (!refusal_reports_.allows(datagram.from, now)) return;
        refusal_reports_.charge(datagram.from, now);
        events.refused(datagram.from, {refusal.reason, std::string(refusal.detail)});
    };
    std::visit(transport::Match{
                   [](transport::Handled) {},
                   [&](transport::Drop drop) { ++(drops_.*drop); },
                   refuse,
                   [&](transport::Route&& route) { admit(std::move(route), now, events); },
               },
               gate_->read(datagram, *this, now));
}

void Listener::admit(transport::Route route, Time now, Events& events) {
    const Address address = route.peer.address;
    const std::optional<PeerIndex> place = place_for(address);
    if (!place) detail::panic("a gate admitted a client to a full server");
    if (connected_.contains(address)) {
        lines_[*place]->close({DisconnectReason::replaced, ""}, now);
        report_if_ended(*place, events);
    }

    if (*place == lines_.size()) lines_.emplace_back();
    std::unique_ptr<Line>& admitted = lines_[*place];
    admitted = std::make_unique<Line>(port_, std::move(route), Line::Side::server, timeout_, now);
    connected_.emplace(address, *place);
    admitted->flush(now);
    events.connected(*place, admitted->peer());
}

void Listener::report_if_ended(PeerIndex index, Events& events) {
    const std::optional<Disconnect>& why = lines_[index]->ended();
    if (!why) return;
    connected_.erase(lines_[index]->peer().address);
    events.disconnected(index, *why);
}

void Listener::flush(Time now) {
    if (std::exchange(port_.holding, false)) {
        for (const auto& each : lines_) each->release(now);
    }
    for (const auto& each : lines_) each->flush(now);
    port_.link->flush(now);
}

void Listener::disconnect(PeerIndex index, const Disconnect& why, Time now) {
    Line& leaving = line(index);
    if (leaving.ended()) return;
    leaving.close(why, now);
    connected_.erase(leaving.peer().address);
}

std::optional<PeerIndex> Listener::place_for(const Address& address) const {
    if (const auto found = connected_.find(address); found != connected_.end())
        return found->second;
    if (connected_.size() == max_clients_) return std::nullopt;
    const auto vacant =
        std::ranges::find_if(lines_, [](const auto& each) { return each->ended().has_value(); });
    return static_cast<PeerIndex>(vacant - lines_.begin());
}

bool Listener::is_taken(std::uint64_t identity) const {
    if (returns_ == Returns::allowed) return false;
    return std::ranges::any_of(lines_, [&](const auto& each) {
        return !each->ended() && each->peer().identity == identity;
    });
}

}  // namespace ft
