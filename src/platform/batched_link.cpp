#include "platform/udp_socket.hpp"

#ifdef __linux__

#include <fcntl.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <vector>

#include "platform/reply_addresses.hpp"

namespace ft {
namespace {

constexpr unsigned batch_size = 64;

/// One datagram and all that the system call's header for it points to.
struct Slot {
    std::vector<std::uint8_t> bytes;
    iovec span{};
    union {
        sockaddr_in6 ipv6;
        sockaddr_in ipv4;
    } peer{};
    alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in6_pktinfo))> control{};

    msghdr header() {
        span = {bytes.data(), bytes.size()};
        return {.msg_name = &peer, .msg_namelen = sizeof peer, .msg_iov = &span, .msg_iovlen = 1};
    }

    void set_peer(const Address& address) {
        if (address.family == Address::Family::ipv6) {
            peer.ipv6 = {.sin6_family = AF_INET6, .sin6_port = htons(address.port)};
            std::memcpy(&peer.ipv6.sin6_addr, address.bytes.data(), sizeof(in6_addr));
        } else {
            peer.ipv4 = {.sin_family = AF_INET, .sin_port = htons(address.port)};
            std::memcpy(&peer.ipv4.sin_addr, address.bytes.data(), sizeof(in_addr));
        }
    }
};

template <class Ip>
Address to_address(const Ip& ip, in_port_t port = 0) {
    const auto family =
        sizeof ip == sizeof(in_addr) ? Address::Family::ipv4 : Address::Family::ipv6;
    Address address{.family = family, .port = ntohs(port)};
    std::memcpy(address.bytes.data(), &ip, sizeof ip);
    return address;
}

Address peer_of(const Slot& slot) {
    const auto& peer = slot.peer;
    return peer.ipv6.sin6_family == AF_INET6 ? to_address(peer.ipv6.sin6_addr, peer.ipv6.sin6_port)
                                             : to_address(peer.ipv4.sin_addr, peer.ipv4.sin_port);
}

template <class Info>
std::optional<Info> read_control(const msghdr& header, int level, int type) {
    const cmsghdr* control = CMSG_FIRSTHDR(&header);
    if (!control || control->cmsg_level != level || control->cmsg_type != type) return std::nullopt;
    Info info{};
    std::memcpy(&info, CMSG_DATA(control), sizeof info);
    return info;
}

template <class Info>
void write_control(msghdr& header, int level, int type, const Info& info) {
    header.msg_controllen = CMSG_SPACE(sizeof info);
    auto* control = static_cast<cmsghdr*>(header.msg_control);
    control->cmsg_len = CMSG_LEN(sizeof info);
    control->cmsg_level = level;
    control->cmsg_type = type;
    std::memcpy(CMSG_DATA(control), &info, sizeof info);
}

std::optional<Address> destination_of(const msghdr& header) {
    if (const auto info = read_control<in6_pktinfo>(header, IPPROTO_IPV6, IPV6_PKTINFO))
        return to_address(info->ipi6_addr);
    if (const auto info = read_control<in_pktinfo>(header, IPPROTO_IP, IP_PKTINFO))
        return to_address(info->ipi_spec_dst);
    return std::nullopt;
}

void set_source(msghdr& header, const Address& source) {
    if (source.family == Address::Family::ipv6) {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, source.bytes.data(), sizeof info.ipi6_addr);
        write_control(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
    } else {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, source.bytes.data(), sizeof info.ipi_spec_dst);
        write_control(header, IPPROTO_IP, IP_PKTINFO, info);
    }
}

struct Batch {
    std::array<Slot, batch_size> slots;
    std::array<mmsghdr, batch_size> messages{};
    unsigned size = 0;
};

// The socket is unconnected and does not set IP_RECVERR, so ICMP errors never reach it.
class BatchedLink final : public Link {
public:
    BatchedLink(int socket, const Address& local) : socket_(socket), local_(local) {
        fcntl(socket_, F_SETFD, FD_CLOEXEC);  // Or a child process would keep the port.
        if (local.bytes == Address().bytes) ask_for_destinations();
        for (Slot& slot : in_.slots) slot.bytes.resize(max_received_size);
    }

    ~BatchedLink() override {
        send_batch();
        close(socket_);
    }

    void send(const Address& to, Bytes bytes, Time /*now*/) override {
        const auto peer = as_seen_from(local_, to);
        if (!peer) return;
        Slot& slot = out_.slots[out_.size];
        slot.bytes.assign(bytes.begin(), bytes.end());
        slot.set_peer(*peer);
        msghdr& header = out_.messages[out_.size].msg_hdr = slot.header();
        if (const auto source = reply_addresses_.find(*peer)) {
            header.msg_control = slot.control.data();
            set_source(header, *source);
        }
        if (++out_.size == batch_size) send_batch();
    }

    std::optional<Datagram> receive(Time /*now*/) override {
        if (next_ == in_.size) receive_batch();
        if (next_ == in_.size) return std::nullopt;
        const Slot& slot = in_.slots[next_];
        const mmsghdr& message = in_.messages[next_++];
        const Address peer = peer_of(slot);
        if (const auto local = destination_of(message.msg_hdr))
            reply_addresses_.remember(peer, *local);
        return Datagram{unmapped(peer), {slot.bytes.data(), message.msg_len}};
    }

    void flush(Time /*now*/) override { send_batch(); }

    [[nodiscard]] Address address() const override { return local_; }

private:
    void ask_for_destinations() const {
        const int on = 1;
        if (local_.family == Address::Family::ipv6)
            setsockopt(socket_, IPPROTO_IPV6, IPV6_RECVPKTINFO, &on, sizeof on);
        else
            setsockopt(socket_, IPPROTO_IP, IP_PKTINFO, &on, sizeof on);
    }

    void receive_batch() {
        // The system overwrites the lengths in the headers that it fills.
        for (unsigned i = 0; i < in_.size; ++i) {
            msghdr& header = in_.messages[i].msg_hdr = in_.slots[i].header();
            header.msg_control = in_.slots[i].control.data();
            header.msg_controllen = sizeof in_.slots[i].control;
        }
        const int count = recvmmsg(socket_, in_.messages.data(), batch_size, 0, nullptr);
        in_.size = count > 0 ? static_cast<unsigned>(count) : 0;
        next_ = 0;
    }

    void send_batch() {
        // sendmmsg stops before a datagram that it cannot send, and fails if that one is first.
        for (unsigned done = 0; done < out_.size;) {
            const int count = sendmmsg(socket_, &out_.messages[done], out_.size - done, 0);
            if (count > 0)
                done += static_cast<unsigned>(count);
            else if (!give_up_source(done, errno))
                ++done;
        }
        out_.size = 0;
    }

    /// An address that was removed, or a broadcast address, cannot be sent from.
    bool give_up_source(unsigned index, int error) {
        msghdr& header = out_.messages[index].msg_hdr;
        if (!header.msg_control || (error != EINVAL && error != ENETUNREACH)) return false;
        reply_addresses_.forget(peer_of(out_.slots[index]));
        header = out_.slots[index].header();
        return true;
    }

    int socket_;
    Address local_;
    ReplyAddresses reply_addresses_;
    Batch out_;
    Batch in_{.size = batch_size};  // As if all were read, so that the first call prepares them.
    unsigned next_ = batch_size;
};

}  // namespace

std::unique_ptr<Link> make_batched_link(int socket, const Address& local) {
    return std::make_unique<BatchedLink>(socket, local);
}

}  // namespace ft

#endif
