#include "transport/plain.hpp"

#include <algorithm>
#include <utility>

#include "transport/address_hash.hpp"
#include "transport/byte_cursor.hpp"
#include "transport/connection.hpp"
#include "transport/goodbye.hpp"

namespace ft::transport::plain {
namespace {

enum class Type : std::uint8_t { knock, offer, keep_alive, goodbye };

// A first byte from here up marks a packet, and says which connection it belongs to.
constexpr unsigned first_mark = 4;
constexpr unsigned mark_count = 256 - first_mark;
constexpr std::size_t ticket_buckets = 4096;

std::uint8_t mark_of(std::uint64_t ticket) {
    return static_cast<std::uint8_t>(first_mark + ticket % mark_count);
}

// Any datagram but a packet. A knock's body is the protocol id.
struct Control {
    Type type;
    std::uint64_t attempt;
    std::uint64_t ticket;
    Bytes body;
};

Bytes write_control(const Control& control, DatagramBuffer& buffer) {
    ByteWriter out(buffer);
    out.number(control.type).number(control.attempt).number(control.ticket);
    return out.bytes(control.body).written();
}

OrDrop<Control> read_control(Bytes datagram) {
    if (!datagram.empty() && datagram.front() >= first_mark) return dropped(&DropStats::unexpected);
    ByteReader in(datagram);
    const auto type = in.number<Type>();
    const auto attempt = in.number<std::uint64_t>();
    const auto ticket = in.number<std::uint64_t>();
    if (!in.ok()) return dropped(&DropStats::malformed);
    return Control{type, attempt, ticket, in.rest()};
}

class PlainFraming final : public Framing {
public:
    PlainFraming(std::uint64_t attempt, std::uint64_t ticket)
        : attempt_(attempt), ticket_(ticket), mark_(mark_of(ticket)) {}

    Bytes wrap(const Frame& frame, DatagramBuffer& buffer) override {
        if (frame.kind == Frame::Kind::packet) {
            return ByteWriter(buffer).number(mark_).bytes(frame.body).written();
        }
        const Type type = frame.kind == Frame::Kind::goodbye ? Type::goodbye : Type::keep_alive;
        return write_control({type, attempt_, ticket_, frame.body}, buffer);
    }

    OrDrop<Frame> unwrap(Bytes datagram, DatagramBuffer& /*buffer*/) override {
        if (datagram.size() > 1 && datagram.front() == mark_) {
            if (datagram.size() - 1 > max_packet_size) return dropped(&DropStats::oversized);
            return Frame{Frame::Kind::packet, datagram.subspan(1)};
        }
        return read_control(datagram).and_then([&](const Control& control) -> OrDrop<Frame> {
            const bool ours = control.attempt == attempt_;
            if (!ours && control.type == Type::knock) return Frame{Frame::Kind::handshake, {}};
            if (ours && control.type == Type::keep_alive) return Frame{Frame::Kind::keep_alive, {}};
            if (ours && control.type == Type::goodbye) {
                return Frame{Frame::Kind::goodbye, control.body};
            }
            return dropped(&DropStats::unexpected);
        });
    }

private:
    std::uint64_t attempt_;
    std::uint64_t ticket_;
    std::uint8_t mark_;
};

class PlainGate final : public Gate {
public:
    PlainGate(Port& port, const ListenOptions& options, const Environment& environment)
        : port_(&port),
          protocol_id_(options.protocol_id),
          hash_(environment),
          admissions_(ticket_buckets) {}

    Outcome read(const Datagram& datagram, const Roster& roster, Time now) override {
        const OrDrop<Control> knock = read_control(datagram.bytes);
        if (!knock) return knock.error();
        if (knock->type != Type::knock) return &DropStats::unexpected;
        if (knock->body.size() != sizeof protocol_id_) return &DropStats::malformed;

        const Address& from = datagram.from;
        const auto refuse = [&](DisconnectReason reason) {
            reply(from, {Type::goodbye, knock->attempt, 0, write_goodbye({reason, ""})}, now);
            return Refusal{reason, ""};
        };
        if (ByteReader(knock->body).number<std::uint64_t>() != protocol_id_) {
            return refuse(DisconnectReason::different_game);
        }
        if (!roster.place_for(from)) return refuse(DisconnectReason::server_full);

        const std::uint64_t hash = hash_(from);
        std::uint64_t& admissions = admissions_[hash % ticket_buckets];
        const std::uint64_t ticket = hash + admissions;
        if (knock->ticket != ticket) {
            reply(from, {Type::offer, knock->attempt, ticket, {}}, now);
            return Handled{};
        }
        ++admissions;
        return Route{.peer = {.address = from, .identity = port_->link->identity(from)},
                     .framing = std::make_unique<PlainFraming>(knock->attempt, ticket)};
    }

private:
    void reply(const Address& to, const Control& control, Time now) {
        port_->link->send(to, write_control(control, port_->outgoing), now);
    }

    Port* port_;
    std::uint64_t protocol_id_;
    AddressHash hash_;

    // Addresses that share a bucket and join together cost each other one more round trip.
    std::vector<std::uint64_t> admissions_;
};

class PlainCaller final : public Caller {
public:
    PlainCaller(Port& port, std::vector<Address> addresses, const ConnectOptions& options,
                const Environment& environment)
        : port_(&port),
          addresses_(std::move(addresses)),
          attempt_(draw<std::uint64_t>(environment)) {
        ByteWriter(protocol_id_).number(options.protocol_id);
    }

    void ask(Time now) override {
        const Control knock{Type::knock, attempt_, ticket_.value_or(0), protocol_id_};
        for (const Address& to : addresses_) {
            port_->link->send(to, write_control(knock, port_->outgoing), now);
        }
    }

    Outcome read(const Datagram& datagram) override {
        const OrDrop<Control> control = read_control(datagram.bytes);
        if (!control) return control.error();
        const bool from_server = std::ranges::count(addresses_, datagram.from) != 0;
        if (!from_server || control->attempt != attempt_) return &DropStats::unexpected;

        addresses_ = {datagram.from};
        switch (control->type) {
            case Type::offer:
                if (std::exchange(ticket_, control->ticket)) return Handled{};
                return Advanced{};
            case Type::keep_alive: return route(control->ticket);
            case Type::goodbye:
                ticket_.reset();
                return read_goodbye(control->body, DisconnectReason::kicked);
            case Type::knock: break;
        }
        return &DropStats::unexpected;
    }

    Outcome time_out() override { return Disconnect{DisconnectReason::no_answer, ""}; }

    std::optional<Route> abandon() override {
        if (!ticket_) return std::nullopt;
        return route(*ticket_);
    }

private:
    [[nodiscard]] Route route(std::uint64_t ticket) const {
        return {.peer = {.address = addresses_.front()},
                .framing = std::make_unique<PlainFraming>(attempt_, ticket)};
    }

    Port* port_;
    std::vector<Address> addresses_;
    std::uint64_t attempt_;
    std::array<std::uint8_t, sizeof(std::uint64_t)> protocol_id_{};
    std::optional<std::uint64_t> ticket_;
};

}  // namespace

std::unique_ptr<Gate> make_gate(Port& port, const ListenOptions& options,
                                const Environment& environment) {
    return std::make_unique<PlainGate>(port, options, environment);
}

std::unique_ptr<Caller> make_caller(Port& port, std::vector<Address> addresses,
                                    const ConnectOptions& options, const Environment& environment) {
    return std::make_unique<PlainCaller>(port, std::move(addresses), options, environment);
}

}  // namespace ft::transport::plain
