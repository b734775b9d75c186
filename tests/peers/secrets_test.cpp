// Every way to fail with a secret in hand, and all the text that comes of it.

#include <fmt/format.h>
#include <sodium.h>

#include <set>

#include "foretick/transport/security.hpp"
#include "peers/rig.hpp"

namespace ft::peers {
namespace {

const std::string password = "Vq7-zebra-Kx9";
const std::string wrong_password = "Jw3-okapi-Rt5";

Key random_key(std::uint64_t seed) {
    Key key;
    seeded_environment(seed).entropy(key);
    return key;
}

/// How six bytes might be printed. Digits are compared without what separates them.
std::vector<std::string> spellings(Bytes bytes) {
    std::array<char, 9> base64{};
    sodium_bin2base64(base64.data(), base64.size(), bytes.data(), bytes.size(),
                      sodium_base64_VARIANT_ORIGINAL);
    return {std::string(bytes.begin(), bytes.end()), base64.data(),
            fmt::format("{:02x}", fmt::join(bytes, "")),
            fmt::format("{:02X}", fmt::join(bytes, "")), fmt::format("{}", fmt::join(bytes, ""))};
}

class Secrets : public testing::Test {
protected:
    void SetUp() override {
        for (const std::string& each : {password, wrong_password})
            keep(Buffer(each.begin(), each.end()));
        keep(secret_key);
        keep(backend_key);
    }

    void keep(Bytes secret) { secrets.emplace_back(secret.begin(), secret.end()); }

    template <class T>
    void hear_error(const Result<T>& result) {
        ASSERT_FALSE(result);
        said += result.error().message + "\n";
    }

    void hear(const Disconnect& why) {
        reasons.insert(to_string(why.reason));
        said += why.message() + "\n";
    }

    void listen_to(TestBed& bed) {
        bed.server().on_refusal([this](const Address&, const Disconnect& why) { hear(why); });
        bed.server().on_leave([this](Player, const Disconnect& why) { hear(why); });
    }

    Client& attempt(TestBed& bed, const ClientOptions& options) {
        if (options.connect.token) keep(*options.connect.token);
        Client& client = bed.join(options);
        keep(client.rejoin_secret());
        if (client.disconnected()) hear(*client.disconnected());
        for (const Error& problem : bed.problems()) said += problem.message + "\n";
        return client;
    }

    [[nodiscard]] bool leaks() const {
        constexpr std::size_t piece = 6;
        std::string packed = said;
        std::erase_if(packed, [](char c) { return c == ' ' || c == ',' || c == ':'; });
        for (const Buffer& secret : secrets) {
            for (std::size_t at = 0; at + piece <= secret.size(); ++at) {
                const Bytes bytes = Bytes(secret).subspan(at, piece);
                if (std::ranges::count(bytes, 0) > 2) continue;  // Padding and small numbers.
                for (const std::string& text : spellings(bytes)) {
                    if (said.find(text) != std::string::npos ||
                        packed.find(text) != std::string::npos)
                        return true;
                }
            }
        }
        return false;
    }

    const Key secret_key = random_key(1);
    const Key backend_key = random_key(2);
    std::vector<Buffer> secrets;
    std::set<std::string_view> reasons;
    std::string said;
};

TEST_F(Secrets, WouldBeFoundInAnyUsualSpelling) {
    const Bytes piece = Bytes(backend_key).subspan(7, 6);
    for (const std::string& text :
         {password, spellings(piece)[1], fmt::format("{:02X}", fmt::join(piece, ":")),
          fmt::format("[{}]", fmt::join(piece, ", "))}) {
        said = "the key " + text;
        EXPECT_TRUE(leaks()) << text;
    }
}

TEST_F(Secrets, AreInNoErrorAboutTheOptionsThatHoldThem) {
    const Environment environment = seeded_environment(3);
    const Address address = Address::parse("10.0.0.1:7777").value();
    const ConnectToken token = make_token(backend_key, {.server = address}, environment).value();
    keep(token);
    const std::string too_long = password + std::string(256, '!');
    hear_error(make_token(backend_key, {}, environment));
    for (const bool secure : {false, true}) {
        SimNetwork network(secure);
        for (const ListenOptions& options : std::vector<ListenOptions>{
                 {.password = too_long, .secret_key = secret_key},
                 {.password = password, .backend_key = backend_key},
                 {.backend_key = backend_key, .public_addresses = {Address{}}}})
            hear_error(Server::create(walkers(), network.add_link(), {options}, environment));
        for (const ConnectOptions& options :
             std::vector<ConnectOptions>{{.password = too_long},
                                         {.password = password, .token = token},
                                         {.server_key = PublicKey{secret_key}, .token = token}})
            hear_error(
                Client::create(walkers(), network.add_link(), {address}, {options}, environment));
    }
    EXPECT_FALSE(leaks()) << said;
}

TEST_F(Secrets, AreInNoRefusalOrFarewellOfAServerWithAPassword) {
    TestBed bed(
        walkers(),
        {.server = {.listen = {.max_clients = 1, .password = password, .secret_key = secret_key},
                    .rejoin_window = 1s}});
    listen_to(bed);
    attempt(bed, {{.password = wrong_password}});
    attempt(bed,
            {{.password = password, .server_key = PublicKey{secret_key}}});  // Not its public half.
    const Client& first = attempt(bed, {{.password = password}});
    attempt(bed, {{.password = password}});
    const Client& second = attempt(bed, {{.password = password}, first.rejoin_secret()});
    hear(first.disconnected().value());
    bed.pause(second);
    bed.run(12s);
    EXPECT_THAT(reasons, testing::UnorderedElementsAre("wrong_password", "wrong_server_key",
                                                       "server_full", "replaced", "timed_out"));
    EXPECT_FALSE(leaks()) << said;
}

TEST_F(Secrets, AreInNoRefusalOfAServerWithABackend) {
    TestBed bed(walkers(), {.server = {.listen = {.backend_key = backend_key}}});
    listen_to(bed);
    const auto token = [&](const Key& key, TokenOptions options) {
        options.server = bed.server().address();
        seeded_environment(4).entropy(options.user_data);
        keep(options.user_data);
        return ClientOptions{{.token = make_token(key, options, bed.environment()).value()}};
    };
    const ClientOptions stale = token(backend_key, {});
    const ClientOptions used = token(backend_key, {});
    ClientOptions garbled = used;
    garbled.connect.token->front() ^= 1;
    attempt(bed, used).disconnect();
    for (const ClientOptions& options :
         {used, garbled, ClientOptions{{.password = password}}, token(secret_key, {}),
          token(backend_key, {.lifetime = 1h}), token(backend_key, {.protocol_id = 1})})
        attempt(bed, options);
    bed.run(30s);
    attempt(bed, stale);
    EXPECT_THAT(reasons, testing::IsSupersetOf({"left", "bad_token", "token_required", "no_answer",
                                                "different_game", "token_expired"}));
    EXPECT_FALSE(leaks()) << said;
}

}  // namespace
}  // namespace ft::peers
