#include <gmock/gmock.h>

#include "transport/dial_rig.hpp"

namespace ft::dial_test {
namespace {

using testing::StartsWith;

const Address server = at("192.0.2.1:7777");

template <class T>
std::string complaint(const Result<T>& result) {
    return result ? "fine" : result.error().message;
}

std::string listen(const ListenOptions& options, bool secure = false, Address bound = server) {
    DialRig rig(secure);
    return complaint(Listener::create(rig.link(bound), options, rig.environment()));
}

std::string dial(const ConnectOptions& options, bool secure = false,
                 const std::vector<Address>& addresses = {server}) {
    DialRig rig(secure);
    return complaint(Dialer::create(rig.link({}), addresses, options, rig.environment()));
}

std::string issue(const TokenOptions& options) {
    DialRig rig;
    return complaint(make_token(key_of(1), options, rig.environment()));
}

TEST(SecurityOptions, EveryLimitItselfIsAllowed) {
    EXPECT_EQ(listen({.max_clients = 1, .timeout = 250ms, .max_token_lifetime = 1s}), "fine");
    EXPECT_EQ(listen({.max_clients = 4096, .timeout = 24h, .max_token_lifetime = 24h}), "fine");
    EXPECT_EQ(listen({.password = std::string(256, 'x')}), "fine");
    EXPECT_EQ(listen({.public_addresses = std::vector(32, server)}), "fine");
    EXPECT_EQ(dial({}, false, std::vector(32, server)), "fine");
    EXPECT_EQ(dial({.token = ConnectToken{}}, false, {}), "fine");
    EXPECT_EQ(issue({.server = server, .lifetime = 24h, .timeout = 24h}), "fine");
}

TEST(SecurityOptions, AListenerNamesTheOptionAtFault) {
    const Key key = key_of(1);
    EXPECT_THAT(listen({.max_clients = 0}), StartsWith("max_clients"));
    EXPECT_THAT(listen({.max_clients = 4097}), StartsWith("max_clients"));
    EXPECT_THAT(listen({.timeout = 249ms}), StartsWith("timeout"));
    EXPECT_THAT(listen({.timeout = 24h + 1ns}), StartsWith("timeout"));
    EXPECT_THAT(listen({.password = std::string(257, 'x')}), StartsWith("password"));
    EXPECT_THAT(listen({.password = "x", .backend_key = key}), StartsWith("password"));
    EXPECT_THAT(listen({.secret_key = Key{}}), StartsWith("secret_key"));
    EXPECT_THAT(listen({.backend_key = Key{}}), StartsWith("backend_key"));
    EXPECT_THAT(listen({.max_token_lifetime = 0s}), StartsWith("max_token_lifetime"));
    EXPECT_THAT(listen({.public_addresses = std::vector(33, server)}), StartsWith("public_"));
    EXPECT_THAT(listen({.public_addresses = {at("[::]:7777")}}), StartsWith("public_"));
    EXPECT_THAT(listen({.backend_key = key}, false, at("0.0.0.0:7777")),
                StartsWith("backend_key needs public_addresses"));
}

TEST(SecurityOptions, ADialerNamesTheOptionAtFault) {
    EXPECT_THAT(dial({.timeout = 0s}), StartsWith("timeout"));
    EXPECT_THAT(dial({.server_key = PublicKey{}}), StartsWith("server_key"));
    EXPECT_THAT(dial({.password = "x", .token = ConnectToken{}}), StartsWith("password"));
    EXPECT_THAT(dial({.server_key = public_key_of(key_of(1)), .token = ConnectToken{}}),
                StartsWith("server_key"));
    EXPECT_THAT(dial({}, false, {}), StartsWith("there is no address"));
    EXPECT_THAT(dial({}, false, {Address{}}), StartsWith("one of the server's addresses"));
    EXPECT_THAT(dial({}, false, std::vector(33, server)), StartsWith("a server may have"));
}

TEST(SecurityOptions, ASecureLinkRefusesChecksThatItWouldSkip) {
    EXPECT_THAT(listen({.password = "x"}, true), StartsWith("password"));
    EXPECT_THAT(listen({.backend_key = key_of(1)}, true), StartsWith("backend_key"));
    EXPECT_THAT(dial({.password = "x"}, true), StartsWith("password"));
    EXPECT_THAT(dial({.server_key = public_key_of(key_of(1))}, true), StartsWith("server_key"));
    EXPECT_THAT(dial({.token = ConnectToken{}}, true), StartsWith("token"));
}

TEST(SecurityOptions, ATokenNamesTheOptionAtFault) {
    EXPECT_THAT(issue({}), StartsWith("server"));
    EXPECT_THAT(issue({.server = server, .lifetime = 24h + 1s}), StartsWith("lifetime"));
    EXPECT_THAT(issue({.server = server, .timeout = 0s}), StartsWith("timeout"));
}

TEST(SecurityOptions, AMissingLinkOrEnvironmentIsAnError) {
    DialRig rig;
    EXPECT_EQ(complaint(Listener::create(nullptr, {}, rig.environment())), "there is no link");
    EXPECT_EQ(complaint(Listener::create(rig.link(server), {}, {})),
              "the environment has no entropy source");
    EXPECT_EQ(complaint(Listener::create(rig.link(server), {}, {rig.environment().entropy})),
              "the environment has no Unix clock");
}

}  // namespace
}  // namespace ft::dial_test
