#pragma once

#include <sodium.h>

#include <array>
#include <memory>
#include <vector>

#include <foretick/transport/link.hpp>

#include "../clock.hpp"

/// Times a link. Reading the clock takes a system call, so it moves datagrams in bulk.
class TimedLink final : public ft::Link {
public:
    explicit TimedLink(std::unique_ptr<ft::Link> inner) : inner_(std::move(inner)) {}

    void send(const ft::Address& to, ft::Bytes bytes, ft::Time /*now*/) override {
        outgoing_.add(to, bytes);
    }

    std::optional<ft::Datagram> receive(ft::Time now) override {
        if (!reading_) {
            incoming_.clear();
            const double start = cpu_ms();
            while (const auto datagram = inner_->receive(now))
                incoming_.add(datagram->from, datagram->bytes);
            spent_ms += cpu_ms() - start;
        }
        reading_ = incoming_.next < incoming_.count;
        return reading_ ? std::optional(take(incoming_)) : std::nullopt;
    }

    void flush(ft::Time now) override {
        if (outgoing_.count == 0) return;
        const double start = cpu_ms();
        while (outgoing_.next < outgoing_.count) {
            const ft::Datagram datagram = take(outgoing_);
            inner_->send(datagram.from, datagram.bytes, now);
            bytes_sent += datagram.bytes.size();
        }
        inner_->flush(now);
        spent_ms += cpu_ms() - start;
        outgoing_.clear();
    }

    [[nodiscard]] ft::Address address() const override { return inner_->address(); }

    /// How long the transport's cipher takes for datagrams like those since the last call. To open
    /// one is the same work as to seal it.
    double time_cipher() {
        std::array<std::uint8_t, ft::max_datagram_size + crypto_aead_chacha20poly1305_IETF_ABYTES>
            text{};
        const std::array<std::uint8_t, crypto_aead_chacha20poly1305_IETF_KEYBYTES> key{};
        constexpr std::size_t associated_size = 22;
        constexpr std::size_t framing_size = 19;
        const double start = cpu_ms();
        for (const std::size_t size : sizes_) {
            crypto_aead_chacha20poly1305_ietf_encrypt(
                text.data(), nullptr, text.data(), size - std::min(size, framing_size), key.data(),
                associated_size, nullptr, key.data(), key.data());
        }
        sizes_.clear();
        return cpu_ms() - start;
    }

    double spent_ms = 0;
    std::size_t bytes_sent = 0;

private:
    struct Queue {
        std::vector<std::pair<ft::Address, std::vector<std::uint8_t>>> items;
        std::size_t count = 0;
        std::size_t next = 0;

        void add(const ft::Address& peer, ft::Bytes bytes) {
            if (count == items.size()) items.emplace_back();
            items[count].first = peer;
            items[count++].second.assign(bytes.begin(), bytes.end());
        }
        void clear() { count = next = 0; }
    };

    ft::Datagram take(Queue& queue) {
        const auto& [peer, bytes] = queue.items[queue.next++];
        sizes_.push_back(bytes.size());
        return {peer, bytes};
    }

    std::unique_ptr<ft::Link> inner_;
    Queue incoming_;
    Queue outgoing_;
    bool reading_ = false;
    std::vector<std::size_t> sizes_;
};
