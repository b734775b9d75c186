#include "transport/dialer.hpp"

#include <utility>

#include "transport/goodbye.hpp"
#include "transport/netcode/caller.hpp"
#include "transport/netcode/desk_caller.hpp"
#include "transport/options.hpp"
#include "transport/plain.hpp"

namespace ft {

using transport::Caller;
using transport::Line;

Result<std::unique_ptr<Dialer>> Dialer::create(std::unique_ptr<Link> link,
                                               std::vector<Address> addresses,
                                               const ConnectOptions& options,
                                               Environment environment) {
    namespace netcode = transport::netcode;
    return transport::check(options, addresses, link.get(), environment).map([&] {
        std::unique_ptr<Dialer> dialer(new Dialer(std::move(link), options.timeout));
        transport::Port& port = dialer->port_;
        if (port.link->secure()) {
            dialer->caller_ =
                transport::plain::make_caller(port, std::move(addresses), options, environment);
        } else if (!options.token) {
            dialer->caller_ =
                netcode::make_desk_caller(port, std::move(addresses), options, environment);
        } else if (auto token = netcode::read_token(*options.token)) {
            dialer->caller_ =
                netcode::make_caller(port, std::move(*token), std::move(environment.unix_seconds));
        } else {
            dialer->failure_ = {DisconnectReason::bad_token, "it is not a netcode 1.02 token"};
        }
        return dialer;
    });
}

Dialer::Dialer(std::unique_ptr<Link> link, Duration timeout)
    : port_{.link = std::move(link)}, timeout_(timeout) {}

std::optional<Packet> Dialer::receive(Time now) {
    if (!handshake_silence_) handshake_silence_.emplace(timeout_, now);
    if (line_ && now - received_at_ > stall) line_->connection().resume(now);
    received_at_ = now;
    while (!ended() && read_this_round_ < max_datagrams_per_round) {
        const std::optional<Datagram> datagram = port_.link->receive(now);
        if (!datagram) break;
        ++read_this_round_;
        if (auto packet = read(*datagram, now)) return packet;
    }
    read_this_round_ = 0;

    if (line_) line_->watch(now);
    if (caller_ && handshake_silence_->too_long(now)) follow(caller_->time_out(), now);
    if (ended()) port_.link->flush(now);  // A goodbye must leave even if this is the last call.
    return std::nullopt;
}

std::optional<Packet> Dialer::read(const Datagram& datagram, Time now) {
    if (datagram.bytes.size() > max_datagram_size) {
        ++drops_.oversized;
    } else if (caller_) {
        follow(caller_->read(datagram), now);
    } else if (datagram.from != line_->peer().address) {
        ++drops_.unexpected;
    } else {
        const Line::Reading reading = line_->read(datagram.bytes, drops_, now);
        if (reading.for_gate) ++drops_.unexpected;
        return reading.packet;
    }
    return std::nullopt;
}

void Dialer::follow(Caller::Outcome outcome, Time now) {
    const auto advance = [&](Caller::Advanced& step) {
        if (step.next) caller_ = std::move(step.next);
        handshake_silence_.emplace(timeout_, now);
        ask_due_ = now;
    };
    const auto connect = [&](transport::Route& route) {
        line_ = std::make_unique<Line>(port_, std::move(route), Line::Side::client, timeout_, now);
        caller_.reset();
    };
    std::visit(transport::Match{
                   [](transport::Handled) {},
                   [&](transport::Drop drop) { ++(drops_.*drop); },
                   [&](const Disconnect& why) { give_up(why, now); },
                   advance,
                   connect,
               },
               outcome);
}

void Dialer::give_up(const Disconnect& why, Time now) {
    if (auto route = caller_->abandon()) {
        Line(port_, std::move(*route), Line::Side::client, timeout_, now).close(why, now);
    }
    failure_ = transport::cleaned(why);
    caller_.reset();
}

void Dialer::flush(Time now) {
    if (line_) line_->flush(now);
    if (caller_ && now >= ask_due_) {
        caller_->ask(now);
        ask_due_ = now + transport::repeat_interval;
    }
    port_.link->flush(now);
}

void Dialer::disconnect(const Disconnect& why, Time now) {
    if (line_) line_->close(why, now);
    if (caller_) give_up(why, now);
    port_.link->flush(now);
}

}  // namespace ft
