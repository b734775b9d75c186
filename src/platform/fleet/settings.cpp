#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <vector>

#include <CLI/CLI.hpp>

#include "foretick/platform/fleet.hpp"
#include "foretick/platform/keys.hpp"
#include "foretick/platform/udp.hpp"
#include "platform/fleet/check.hpp"

namespace ft {
namespace {

using Text = const std::string&;

/// A flag and its variable. Both are read by one function, so they take the same values.
struct Setting {
    std::string flag;
    std::string variable;
    std::string type;
    std::string help;
    std::function<Result<>(Text)> read;
    /// An empty variable counts as unset, but a secret that failed to arrive must not open the
    /// server to all.
    bool secret = false;
};

tl::unexpected<Error> expected_other(std::string_view wanted, Text text) {
    return failure(ErrorCode::bad_argument, fmt::format("expected {}, but got {:?}", wanted, text));
}

/// Stores a whole number as a `Unit`, after which the text may have `suffix`.
template <class Unit, class Target>
auto number(Target& target, std::int64_t least, std::int64_t most, std::string_view suffix = "") {
    return [&target, least, most, suffix](Text text) -> Result<> {
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc{} || (*end != '\0' && end != suffix) || value < least ||
            value > most)
            return expected_other(fmt::format("a whole number from {} to {}", least, most), text);
        target = static_cast<Unit>(value);
        return {};
    };
}

auto whole_seconds(auto& target, std::int64_t least) {
    return number<std::chrono::seconds>(target, least, 86'400, "s");
}

auto text_or_off(std::string& target) {
    return [&target](Text text) -> Result<> {
        target = text == "off" ? "" : text;
        return {};
    };
}

/// A port by itself is on `host`.
auto address_on(std::string_view host, std::string& target) {
    return [&target, host](Text text) {
        const bool is_port = text.find_first_not_of("0123456789") == std::string::npos;
        return text_or_off(target)(is_port ? fmt::format("{}:{}", host, text) : text);
    };
}

std::vector<Setting> settings_of(FleetOptions& options) {
    ListenOptions& listen = options.server.listen;
    return {
        {"--listen", "FORETICK_LISTEN", "ADDRESS", "The game's UDP port, or HOST:PORT",
         address_on("", options.address)},
        {"--key-file", "FORETICK_KEY_FILE", "FILE", "Admit only tokens made with this key",
         [&](Text path) {
             return read_key_file(path).map([&](Key key) { listen.backend_key = key; });
         },
         true},
        {"--public-address", "FORETICK_PUBLIC_ADDRESS", "HOST:PORT",
         "What tokens name, if Agones does not say",
         [&](Text text) {
             return resolve(text).map([&](const auto& found) { listen.public_addresses = found; });
         }},
        {"--token-lifetime", "FORETICK_TOKEN_LIFETIME", "SECONDS", "That of the backend's tokens",
         whole_seconds(listen.max_token_lifetime, 1)},
        {"--max-players", "FORETICK_MAX_PLAYERS", "NUMBER", "Further clients are refused",
         number<std::uint32_t>(listen.max_clients, 1, 4096)},
        {"--drain-timeout", "FORETICK_DRAIN_TIMEOUT", "SECONDS",
         "How long players may stay after SIGTERM", whole_seconds(options.drain_timeout, 0)},
        {"--idle-timeout", "FORETICK_IDLE_TIMEOUT", "SECONDS",
         "Stop when a match has been empty this long; 0 is never",
         whole_seconds(options.idle_timeout, 0)},
        {"--metrics", "FORETICK_METRICS", "ADDRESS",
         "A port on loopback, HOST:PORT, :PORT for every interface, or off",
         address_on("127.0.0.1", options.metrics_address)},
        {"--log-format", "FORETICK_LOG_FORMAT", "FORMAT", "text or json",
         [&](Text text) -> Result<> {
             if (text != "text" && text != "json") return expected_other("text or json", text);
             options.log_format = text == "json" ? LogFormat::json : LogFormat::text;
             return {};
         }},
        {"--agones-port", "AGONES_SDK_HTTP_PORT", "PORT", "Speak to Agones's sidecar on this port",
         number<std::uint16_t>(options.agones_port, 1, 65'535)},
        {"--port-name", "FORETICK_PORT_NAME", "NAME", "The game's among the GameServer's ports",
         text_or_off(options.port_name)},
        {"--counter", "FORETICK_COUNTER", "NAME", "The GameServer's counter of players, or off",
         text_or_off(options.counter)},
    };
}

Result<> parse(CLI::App& app, int argc, const char* const* argv) {
    const auto* const end = std::find(argv, argv + argc, std::string_view("--"));
    try {
        if (end != argv) app.parse(static_cast<int>(end - argv), argv);
    } catch (const CLI::CallForHelp& help) {
        std::exit(app.exit(help));
    } catch (const CLI::ParseError& error) {
        return failure(ErrorCode::bad_argument, error.what());
    }
    if (app.remaining().empty()) return {};
    // Only a flag's name is quoted, since a value may be a secret in the wrong place.
    const std::string extra = app.remaining().front();
    if (!extra.starts_with('-'))
        return failure(ErrorCode::bad_argument, "a value has no flag before it; see --help");
    return failure(ErrorCode::bad_argument, fmt::format("there is no flag {:?}; see --help",
                                                        extra.substr(0, extra.find('='))));
}

Result<> read_setting(const Setting& setting, const CLI::Option& flag) {
    const char* const variable = std::getenv(setting.variable.c_str());
    const bool has_flag = flag.count() > 0;
    if (!has_flag && variable == nullptr) return {};
    if (!has_flag && *variable == '\0' && !setting.secret) return {};
    return setting.read(has_flag ? flag.results().back() : variable).map_error([&](Error error) {
        error.message =
            fmt::format("{}: {}", has_flag ? setting.flag : setting.variable, error.message);
        return error;
    });
}

}  // namespace

Result<FleetOptions> read_fleet_options(int argc, const char* const* argv, FleetOptions defaults) {
    FleetOptions& options = defaults;
    const std::vector<Setting> settings = settings_of(options);
    CLI::App app("A dedicated server. Each flag overrides the environment variable in brackets.");
    app.allow_extras();
    for (const Setting& setting : settings) {
        app.add_option(setting.flag)
            ->description(fmt::format("{} [{}]", setting.help, setting.variable))
            ->type_name(setting.type)
            ->take_last();
    }
    const CLI::Option* agones = app.add_flag("--agones")
                                    ->description("Speak to the sidecar, on 9358 by default")
                                    ->disable_flag_override();
    Result<> read = parse(app, argc, argv);
    for (const Setting& setting : settings) {
        if (read) read = read_setting(setting, *app.get_option(setting.flag));
    }
    if (agones->count() > 0 && !options.agones_port)
        options.agones_port = fleet::default_agones_port;
    return read.map([&] { return std::move(options); });
}

}  // namespace ft
