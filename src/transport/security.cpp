#include "foretick/transport/security.hpp"

#include <algorithm>

#include "transport/netcode/token.hpp"
#include "transport/options.hpp"

namespace ft {

Result<ConnectToken> make_token(const Key& backend_key, const TokenOptions& options,
                                const Environment& environment) {
    namespace netcode = transport::netcode;
    constexpr std::chrono::seconds never{-1};
    return transport::check(options, environment).map([&] {
        TokenOptions terms = options;
        terms.timeout = std::max(options.timeout, never);
        return netcode::write_token(
            netcode::issue_token(backend_key, terms, environment.unix_seconds(), environment));
    });
}

PublicKey public_key_of(const Key& secret_key) {
    return {transport::netcode::public_half(secret_key)};
}

}  // namespace ft
