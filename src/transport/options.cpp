#include "transport/options.hpp"

#include <algorithm>
#include <initializer_list>

#include "transport/netcode/crypto.hpp"

namespace ft::transport {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t most_clients = 4096;
constexpr std::size_t most_addresses = 32;
constexpr std::size_t longest_password = 256;
constexpr auto shortest_timeout = 250ms;
constexpr auto longest_time = 24h;

struct Rule {
    bool holds;
    const char* otherwise;
};

Result<> check_all(std::initializer_list<Rule> rules) {
    for (const Rule& rule : rules) {
        if (!rule.holds) return failure(ErrorCode::bad_argument, rule.otherwise);
    }
    return {};
}

bool is_lifetime(std::chrono::seconds time) { return time >= 1s && time <= longest_time; }

// Whether a token can list it, and a client send to it.
bool is_reachable(const Address& address) {
    const bool is_ip =
        address.family == Address::Family::ipv4 || address.family == Address::Family::ipv6;
    return is_ip && address.bytes != Address{}.bytes && address.port != 0;
}

Result<> check_environment(const Environment& environment, bool encrypts) {
    if (encrypts && !netcode::start_crypto()) {
        return failure(ErrorCode::system, "libsodium could not start");
    }
    return check_all({
        {environment.entropy != nullptr, "the environment has no entropy source"},
        {!encrypts || environment.unix_seconds != nullptr, "the environment has no Unix clock"},
    });
}

template <class Options>
Result<> check_either_side(const Options& options, const Link* link,
                           const Environment& environment) {
    if (link == nullptr) return failure(ErrorCode::bad_argument, "there is no link");
    if (auto checked = check_environment(environment, !link->secure()); !checked) return checked;
    return check_all({
        {options.timeout >= shortest_timeout && options.timeout <= longest_time,
         "timeout must be from 250 ms to 24 hours"},
        {options.password.size() <= longest_password, "password must be at most 256 bytes"},
        {options.password.empty() || !link->secure(), "password cannot be used on a secure link"},
    });
}

}  // namespace

Result<> check(const ListenOptions& options, const Link* link, const Environment& environment) {
    if (auto checked = check_either_side(options, link, environment); !checked) return checked;
    const bool has_backend = options.backend_key.has_value();
    const auto& listed = options.public_addresses;
    return check_all({
        {options.max_clients >= 1 && options.max_clients <= most_clients,
         "max_clients must be from 1 to 4096"},
        {is_lifetime(options.max_token_lifetime),
         "max_token_lifetime must be from 1 second to 24 hours"},
        {options.secret_key != Key{}, "secret_key is all zeros"},
        {options.backend_key != Key{}, "backend_key is all zeros"},
        {!has_backend || !link->secure(), "backend_key cannot be used on a secure link"},
        {!has_backend || options.password.empty(), "password cannot be used with backend_key"},
        {listed.size() <= most_addresses, "public_addresses must hold at most 32 addresses"},
        {std::ranges::all_of(listed, is_reachable),
         "public_addresses must be IPv4 or IPv6 addresses with a port, and not wildcards"},
        {!has_backend || !listed.empty() || is_reachable(link->address()),
         "backend_key needs public_addresses, since no token can list the bound address"},
    });
}

Result<> check(const ConnectOptions& options, std::span<const Address> addresses, const Link* link,
               const Environment& environment) {
    if (auto checked = check_either_side(options, link, environment); !checked) return checked;
    const bool has_token = options.token.has_value();
    const auto is_set = [](const Address& each) { return each.family != Address::Family::none; };
    return check_all({
        {has_token || !addresses.empty(), "there is no address to connect to"},
        {addresses.size() <= most_addresses, "a server may have at most 32 addresses"},
        {std::ranges::all_of(addresses, is_set), "one of the server's addresses is empty"},
        {options.server_key != PublicKey{}, "server_key is all zeros"},
        {!has_token || !link->secure(), "token cannot be used on a secure link"},
        {!options.server_key || !link->secure(), "server_key cannot be used on a secure link"},
        {!has_token || options.password.empty(), "password cannot be used with token"},
        {!has_token || !options.server_key, "server_key cannot be used with token"},
    });
}

Result<> check(const TokenOptions& options, const Environment& environment) {
    if (auto checked = check_environment(environment, true); !checked) return checked;
    return check_all({
        {is_reachable(options.server),
         "server must be an IPv4 or IPv6 address with a port, and not a wildcard"},
        {is_lifetime(options.lifetime), "lifetime must be from 1 second to 24 hours"},
        {options.timeout < 0s || is_lifetime(options.timeout),
         "timeout must be from 1 second to 24 hours, or negative"},
    });
}

}  // namespace ft::transport
