#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <foretick/transport/link.hpp>

/// What a server read in one run.
struct Tape {
    struct Arrival {
        ft::Time at;
        ft::Address from;
        std::size_t size;
    };

    ft::Address server;
    std::vector<Arrival> arrivals;
    std::vector<std::uint8_t> bytes;
};

/// A server's link that records its arrivals on a tape or, without an inner link, plays them again.
class TapeLink final : public ft::Link {
public:
    TapeLink(Tape& tape, std::unique_ptr<ft::Link> inner) : tape_(tape), inner_(std::move(inner)) {
        if (inner_) tape.server = inner_->address();
    }

    void send(const ft::Address& to, ft::Bytes bytes, ft::Time now) override {
        sent_.insert(sent_.end(), bytes.begin(), bytes.end());
        if (inner_) inner_->send(to, bytes, now);
    }

    std::optional<ft::Datagram> receive(ft::Time now) override {
        return inner_ ? record(now) : play(now);
    }
    [[nodiscard]] ft::Address address() const override { return tape_.server; }
    [[nodiscard]] bool secure() const override { return true; }

    /// Of all that has been sent. Call it between updates, where it is not timed.
    std::uint64_t digest() {
        for (const std::uint8_t byte : sent_) digest_ = (digest_ ^ byte) * 0x100000001b3;
        sent_.clear();
        return digest_;
    }

private:
    std::optional<ft::Datagram> record(ft::Time now) {
        const std::optional<ft::Datagram> datagram = inner_->receive(now);
        if (!datagram) return datagram;
        tape_.arrivals.push_back({now, datagram->from, datagram->bytes.size()});
        tape_.bytes.insert(tape_.bytes.end(), datagram->bytes.begin(), datagram->bytes.end());
        return datagram;
    }

    std::optional<ft::Datagram> play(ft::Time now) {
        if (next_ == tape_.arrivals.size() || tape_.arrivals[next_].at > now) return std::nullopt;
        const Tape::Arrival& arrival = tape_.arrivals[next_++];
        offset_ += arrival.size;
        return ft::Datagram{arrival.from,
                            ft::Bytes(tape_.bytes).subspan(offset_ - arrival.size, arrival.size)};
    }

    Tape& tape_;
    std::unique_ptr<ft::Link> inner_;
    std::size_t next_ = 0;
    std::size_t offset_ = 0;
    std::vector<std::uint8_t> sent_;
    std::uint64_t digest_ = 0;
};
