#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "foretick/transport/link.hpp"
#include "targets.hpp"

namespace ft::fuzz {

/// Sends what `forge` makes of each datagram, unless that is nothing.
class ForgingLink final : public Link {
public:
    ForgingLink(std::unique_ptr<Link> inner, std::function<Blob(Bytes)> forge)
        : inner_(std::move(inner)), forge_(std::move(forge)) {}

    void send(const Address& to, Bytes bytes, Time now) override {
        if (const Blob forged = forge_(bytes); !forged.empty()) inner_->send(to, forged, now);
    }

    /// In a buffer of just its size, so that ASan sees a read past its end.
    std::optional<Datagram> receive(Time now) override {
        std::optional<Datagram> datagram = inner_->receive(now);
        if (datagram)
            datagram->bytes = received_ = Blob(datagram->bytes.begin(), datagram->bytes.end());
        return datagram;
    }

    [[nodiscard]] Address address() const override { return inner_->address(); }
    [[nodiscard]] bool secure() const override { return inner_->secure(); }
    [[nodiscard]] std::uint64_t identity(const Address& peer) const override {
        return inner_->identity(peer);
    }

private:
    std::unique_ptr<Link> inner_;
    std::function<Blob(Bytes)> forge_;
    Blob received_;
};

}  // namespace ft::fuzz
