#include "keys.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdio>

#include "foretick/platform/environment.hpp"
#include "foretick/platform/keys.hpp"
#include "foretick/platform/udp.hpp"
#include "output.hpp"

namespace command {
namespace {

ft::Result<ft::TokenOptions> options_of(const TokenFlags& flags) {
    ft::TokenOptions options = flags.options;
    options.client_id = flags.client_id.value_or(0);
    options.protocol_id = flags.protocol_id.value_or(options.protocol_id);
    if (flags.user_data.size() > options.user_data.size()) {
        return ft::failure(ft::ErrorCode::over_limit,
                           fmt::format("--user-data has {} bytes, and a token holds {}",
                                       flags.user_data.size(), options.user_data.size()));
    }
    std::ranges::copy(flags.user_data, options.user_data.begin());
    return ft::resolve(flags.server).map([&](const std::vector<ft::Address>& found) {
        options.server = found.front();
        return options;
    });
}

}  // namespace

int keygen(const NewFile& file) {
#ifndef _WIN32
    umask(S_IRWXG | S_IRWXO);  // So that the file is never open to others, even for a moment.
#endif
    ft::Key key{};
    ft::system_environment().entropy(key);
    const ft::Result<> written = file.write(ft::to_base64(key) + '\n');
    return written ? 0 : refuse(written.error());
}

int token(const TokenFlags& flags) {
    const auto made = ft::read_key_file(flags.key_file).and_then([&](const ft::Key& key) {
        return options_of(flags).and_then([&](const ft::TokenOptions& options) {
            return ft::make_token(key, options, ft::system_environment());
        });
    });
    if (!made) return refuse(made.error());
    fmt::print("{}\n", ft::to_base64(*made));
    if (std::fflush(stdout) != 0) return refuse({ft::ErrorCode::system, "cannot write the token"});
    return 0;
}

}  // namespace command
