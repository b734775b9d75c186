#include <fmt/core.h>

#include <cstdlib>

#include "fleet/rig.hpp"
#include "foretick/platform/keys.hpp"

namespace ft::test {
namespace {

using FleetLimits = Rig;

const std::string key_text = "AQIDBAUGBwgJAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=";

template <class Value>
std::string error_of(const Result<Value>& result) {
    return result ? "no error" : result.error().message;
}

/// These only read settings. They start no server.
class FleetSettings : public testing::Test {
protected:
    using Variables = std::map<std::string, std::string>;

    static Result<FleetOptions> read(std::vector<const char*> flags, Variables variables = {},
                                     const FleetOptions& defaults = {}) {
        variables.emplace("AGONES_SDK_HTTP_PORT", "");
        for (const auto& [name, value] : variables) setenv(name.c_str(), value.c_str(), 1);
        flags.insert(flags.begin(), "server");
        auto options = read_fleet_options(static_cast<int>(flags.size()), flags.data(), defaults);
        for (const auto& [name, value] : variables) unsetenv(name.c_str());
        return options;
    }

    Scratch scratch;
};

TEST_F(FleetSettings, ByDefaultThereIsNoAgonesAndMetricsAreOnLoopback) {
    const FleetOptions options = read({}).value();
    EXPECT_FALSE(options.agones_port);
    EXPECT_EQ(options.metrics_address, "127.0.0.1:9464");
    EXPECT_EQ(read({"--metrics", "9500"})->metrics_address, "127.0.0.1:9500");
    EXPECT_EQ(read({"--metrics", "0.0.0.0:9500"})->metrics_address, "0.0.0.0:9500");
    EXPECT_EQ(read({"--metrics", "off"})->metrics_address, "");
}

TEST_F(FleetSettings, EachFlagSetsItsOption) {
    const std::string key_file = scratch.write("key", key_text);
    const FleetOptions options = read({"--listen",
                                       "7000",
                                       "--key-file",
                                       key_file.c_str(),
                                       "--public-address=127.0.0.2:7001",
                                       "--token-lifetime",
                                       "60",
                                       "--max-players",
                                       "010",
                                       "--drain-timeout",
                                       "90s",
                                       "--idle-timeout",
                                       "5",
                                       "--log-format",
                                       "json",
                                       "--agones-port",
                                       "1234",
                                       "--port-name",
                                       "udp",
                                       "--counter",
                                       "off",
                                       "--",
                                       "--map",
                                       "pit"})
                                     .value();
    const ListenOptions& listen = options.server.listen;
    EXPECT_EQ(options.address, ":7000");
    EXPECT_EQ(listen.backend_key, backend_key);
    EXPECT_EQ(listen.public_addresses, std::vector{*Address::parse("127.0.0.2:7001")});
    EXPECT_EQ(listen.max_token_lifetime, 60s);
    EXPECT_EQ(listen.max_clients, 10);
    EXPECT_EQ(options.drain_timeout, 90s);
    EXPECT_EQ(options.idle_timeout, 5s);
    EXPECT_EQ(options.log_format, LogFormat::json);
    EXPECT_EQ(options.agones_port, 1234);
    EXPECT_EQ(options.port_name, "udp");
    EXPECT_EQ(options.counter, "");
}

TEST_F(FleetSettings, AnEmptyKeyVariableIsAnErrorAndNotAnOpenServer) {
    const Result<FleetOptions> options = read({}, {{"FORETICK_KEY_FILE", ""}});
    ASSERT_FALSE(options);
    EXPECT_THAT(options.error().message, testing::StartsWith("FORETICK_KEY_FILE: cannot read"));
}

TEST_F(FleetSettings, AFlagBeatsAVariableWhichBeatsTheGamesDefault) {
    const FleetOptions defaults{.idle_timeout = 1s};
    EXPECT_EQ(read({}, {{"FORETICK_IDLE_TIMEOUT", ""}}, defaults)->idle_timeout, 1s);
    EXPECT_EQ(read({}, {{"FORETICK_IDLE_TIMEOUT", "2"}}, defaults)->idle_timeout, 2s);
    EXPECT_EQ(read({"--idle-timeout=3"}, {{"FORETICK_IDLE_TIMEOUT", "x"}})->idle_timeout, 3s);
    EXPECT_EQ(read({}, {{"AGONES_SDK_HTTP_PORT", "1234"}})->agones_port, 1234);
    EXPECT_EQ(read({"--agones"}, {{"AGONES_SDK_HTTP_PORT", "1234"}})->agones_port, 1234);
    EXPECT_EQ(read({"--agones"})->agones_port, 9358);
}

TEST_F(FleetSettings, AMistakeIsNamedWithItsSource) {
    EXPECT_EQ(error_of(read({}, {{"FORETICK_MAX_PLAYERS", "4097"}})),
              R"(FORETICK_MAX_PLAYERS: expected a whole number from 1 to 4096, but got "4097")");
    EXPECT_TRUE(read({"--max-players", "4096"}));
    for (const char* value : {"2m", "1.5", "-1", "86401", "", "99999999999999999999"})
        EXPECT_THAT(error_of(read({"--drain-timeout", value})), HasSubstr("--drain-timeout: "));
    EXPECT_THAT(error_of(read({"--log-format", "xml"})), HasSubstr("text or json"));
    EXPECT_THAT(error_of(read({"--public-address", "127.0.0.1"})), HasSubstr("--public-address"));
    EXPECT_THAT(error_of(read({"--listen"})), HasSubstr("--listen"));
    EXPECT_THAT(error_of(read({"--lisen", "7000"})), HasSubstr("no flag \"--lisen\""));
}

TEST_F(FleetSettings, AKeyInTheWrongPlaceIsNotRepeated) {
    const std::string joined = "--key=" + key_text;
    for (const std::vector<const char*>& flags : {std::vector{"--key-file", key_text.c_str()},
                                                  {"--key", key_text.c_str()},
                                                  {joined.c_str()},
                                                  {key_text.c_str()}}) {
        ASSERT_FALSE(read(flags));
        EXPECT_THAT(error_of(read(flags)), Not(HasSubstr("AQID")));
    }
}

TEST_F(FleetLimits, EachTimeIsAtMostADay) {
    for (const auto time :
         {&FleetOptions::health_interval, &FleetOptions::hang_timeout, &FleetOptions::load_timeout,
          &FleetOptions::drain_timeout, &FleetOptions::idle_timeout}) {
        options.*time = 24h + 1ns;
        EXPECT_THAT(error_of(create()), HasSubstr("to 24 hours"));
        options.*time = -1ns;
        EXPECT_THAT(error_of(create()), HasSubstr("to 24 hours"));
        options.*time = 24h;
        EXPECT_TRUE(create());
    }
    options.counter = "a/../b";
    EXPECT_THAT(error_of(create()), HasSubstr("counter"));
}

TEST(KeyFile, ReadsAsEditorsAndShellsSaveIt) {
    const Scratch scratch;
    EXPECT_EQ(to_base64(backend_key), key_text);
    std::string little = "\xFF\xFE";
    std::string big = "\xFE\xFF";
    for (const char c : key_text + "\r\n") {
        little += {c, '\0'};
        big += {'\0', c};
    }
    for (const std::string& text :
         {key_text, key_text + "\r\n", "\xEF\xBB\xBF" + key_text, "\n\t " + key_text + " \n\n",
          key_text.substr(0, 43), key_text.substr(0, 20) + '\n' + key_text.substr(20), little, big})
        EXPECT_EQ(read_key_file(scratch.write("key", text)).value_or(Key{}), backend_key) << text;
}

TEST(KeyFile, AWrongOneIsNamedButNotQuoted) {
    const Scratch scratch;
    const auto fault_of = [&](const std::string& text) {
        const std::string message = error_of(read_key_file(scratch.write("key", text)));
        EXPECT_THAT(message,
                    testing::AllOf(HasSubstr(scratch.path("key")), Not(HasSubstr("AQID"))));
        return message;
    };
    EXPECT_THAT(fault_of("\n"), HasSubstr("is empty"));
    EXPECT_THAT(fault_of(key_text.substr(0, 40)), HasSubstr("decodes to 30 bytes"));
    EXPECT_THAT(fault_of(key_text + '\n' + key_text), HasSubstr("is not base64"));
    EXPECT_THAT(fault_of(std::string(64, 'a')), HasSubstr("decodes to 48 bytes"));
    EXPECT_THAT(fault_of(to_base64(Key{})), HasSubstr("all zeros"));
    EXPECT_THAT(error_of(read_key_file(scratch.path("none"))), HasSubstr("No such file"));
    EXPECT_THAT(error_of(read_key_file(scratch.path(""))), HasSubstr("Is a directory"));
}

TEST(KeyFile, HasAtMost4096Bytes) {
    const Scratch scratch;
    EXPECT_TRUE(read_key_file(scratch.write("key", fmt::format("{:4096}", key_text))));
    EXPECT_THAT(error_of(read_key_file(scratch.write("key", fmt::format("{:4097}", key_text)))),
                HasSubstr("larger than 4096 bytes"));
}

TEST(TokenText, ComesBackAsItWas) {
    ConnectToken token{};
    for (std::size_t i = 0; i < token.size(); ++i) token[i] = static_cast<std::uint8_t>(i * 7);
    EXPECT_EQ(parse_token(to_base64(token) + "\r\n").value(), token);
    EXPECT_THAT(error_of(parse_token(key_text)), HasSubstr("the token decodes to 32 bytes"));
}

}  // namespace
}  // namespace ft::test
