// A listener and its dialers connect, talk and part, while their datagrams and tokens are edited.

#include <algorithm>
#include <string>

#include "foretick/transport/sim_network.hpp"
#include "forging_link.hpp"
#include "keyring.hpp"
#include "transport/dialer.hpp"
#include "transport/goodbye.hpp"
#include "transport/listener.hpp"

namespace ft::fuzz {
namespace {

using namespace std::chrono_literals;
using detail::require;

enum class Way : std::uint8_t { open, password, backend, secure_link, wrong_password, count };
enum class Site : std::uint8_t {
    wire,
    inside,
    inside_too,
    echo,
    token,
    private_token,
    address,
    count
};

constexpr Key server_secret{1};
constexpr Key backend_key{2};
constexpr unsigned datagrams_in_reach = 32;
constexpr int most_steps = 14;
constexpr int steps_of_talk = 3;
constexpr Duration step_length = 60ms;
constexpr Duration timeout = 300ms;

Site site_of(const Edit& edit) {
    return static_cast<Site>(edit.site % static_cast<unsigned>(Site::count));
}

void check_reason(const Disconnect& why) {
    require(transport::cleaned(why).detail == why.detail && !why.message().empty(),
            "a disconnect's text is not fit to show");
}

void read_address(const Edit& edit) {
    constexpr std::array<std::string_view, 3> texts{"192.0.2.33:7777", "[2001:db8::a:1]:7777",
                                                    "[::ffff:192.0.2.33]:1"};
    const std::string_view text = texts[edit.choice % texts.size()];
    const Blob edited = edit.applied_to(Blob(text.begin(), text.end()));
    if (const Result<Address> address = Address::parse(std::string(edited.begin(), edited.end())))
        require(Address::parse(address->to_string()) == *address, "an address changed on its way");
}

/// Messages of two fragments, on both channels. Returns whether any had arrived.
bool talk(Connection& connection) {
    const Blob message(max_payload_size + 100, 'm');
    bool heard = false;
    while (connection.next_message()) heard = true;
    while (connection.next_fate()) {
    }
    (void)connection.send_message(Channel::reliable, message);
    (void)connection.send_message(Channel::unreliable, message);
    return heard;
}

class Meeting final : Listener::Events {
public:
    explicit Meeting(Bytes input)
        : plot_(input, Plot::Format::bytes),
          way_(static_cast<Way>(plot_.variant % static_cast<unsigned>(Way::count))),
          network_(way_ == Way::secure_link) {
        ListenOptions options{.max_clients = 1, .timeout = timeout, .secret_key = server_secret};
        if (way_ == Way::password || way_ == Way::wrong_password) options.password = "sesame";
        if (way_ == Way::backend) options.backend_key = backend_key;
        listener_ = Listener::create(link(), options, environment_).value();
        dial();
        constexpr unsigned with_rival = 128;
        if (plot_.variant >= with_rival) dial();
        for (const Edit& edit : plot_.edits) {
            if (site_of(edit) == Site::address) read_address(edit);
        }
    }

    /// Returns whether the first dialer came to hear the server's messages.
    bool run() {
        int talks = 0;
        bool heard = false;
        Dialer& first = *dialers_.front();
        for (int step = 0; step < most_steps && !first.ended() && talks < steps_of_talk; ++step) {
            exchange();
            if (first.connection() == nullptr) continue;
            heard |= talk(*first.connection());
            first.send(Blob{1, 2, 3}, now_);
            ++talks;
        }
        if (plot_.variant % 2 == 0 && peer_)
            listener_->disconnect(*peer_, {DisconnectReason::kicked, "adiós €"}, now_);
        if (plot_.variant % 2 == 1) first.disconnect({DisconnectReason::left, "adiós €"}, now_);
        exchange();
        return heard;
    }

private:
    void dial() {
        ConnectOptions options{.timeout = timeout};
        if (way_ == Way::password) options.password = "sesame";
        if (way_ == Way::password) options.server_key = listener_->public_key();
        if (way_ == Way::backend) options.token = token();
        dialers_.push_back(
            Dialer::create(link(), {listener_->address()}, options, environment_).value());
    }

    ConnectToken token() {
        const TokenOptions options{.server = listener_->address(), .client_id = dialers_.size()};
        ConnectToken token = make_token(backend_key, options, environment_).value();
        if (!dialers_.empty()) return token;
        keyring_.learn(token);
        for (const Edit& edit : plot_.edits) {
            if (site_of(edit) == Site::private_token) edit_private_token(token, backend_key, edit);
            if (site_of(edit) != Site::token) continue;
            constexpr std::size_t used = 1200;
            Blob edited = edit.applied_to(Bytes(token).first(used));
            edited.resize(token.size());
            std::ranges::copy(edited, token.begin());
        }
        return token;
    }

    std::unique_ptr<Link> link() {
        return std::make_unique<ForgingLink>(network_.add_link(),
                                             [this](Bytes datagram) { return forge(datagram); });
    }

    /// An edit's moment is the number of a datagram, among those of both directions.
    Blob forge(Bytes honest) {
        const std::size_t number = keyring_.heard().size();
        Blob datagram(honest.begin(), honest.end());
        if (number == datagrams_in_reach) return datagram;
        keyring_.overhear(honest);
        for (const Edit& edit : plot_.edits) {
            if (edit.moment % datagrams_in_reach != number) continue;
            const Site site = site_of(edit);
            if (site == Site::echo) datagram = keyring_.heard()[edit.choice % (number + 1)];
            if (site > Site::inside_too) continue;
            const auto inside =
                site == Site::wire ? std::nullopt : keyring_.edit_inside(datagram, edit);
            datagram = inside ? *inside : edit.applied_to(datagram);
        }
        return datagram;
    }

    void exchange() {
        now_ += step_length;
        for (const auto& dialer : dialers_) dialer->flush(now_);
        listener_->receive(now_, *this);
        if (peer_) talk(listener_->connection(*peer_));
        listener_->flush(now_);
        for (const auto& dialer : dialers_) {
            while (dialer->receive(now_)) {
            }
            if (dialer->ended()) check_reason(*dialer->ended());
        }
    }

    void connected(PeerIndex index, const Peer& /*peer*/) override {
        require(way_ != Way::wrong_password, "a client got in without the password");
        peer_ = index;
    }
    void received(PeerIndex /*index*/, const Packet& /*packet*/) override {}
    void disconnected(PeerIndex /*index*/, const Disconnect& why) override {
        check_reason(why);
        peer_.reset();
    }
    void refused(const Address& /*from*/, const Disconnect& why) override { check_reason(why); }

    Plot plot_;
    Way way_;
    SimNetwork network_;
    Environment environment_ = repeatable_environment(1);
    Keyring keyring_{server_secret};
    std::unique_ptr<Listener> listener_;
    std::vector<std::unique_ptr<Dialer>> dialers_;
    std::optional<PeerIndex> peer_;
    Time now_;
};

}  // namespace

Target handshake_target() {
    return {"handshake", [](Bytes input) { return Meeting(input).run(); },
            [] { return harmless_plots(static_cast<unsigned>(Way::wrong_password)); },
            Plot::longest_input};
}

}  // namespace ft::fuzz
