#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "transport/netcode_client.hpp"

// Checks against a recording of the reference implementation's client and server.
namespace ft::dial_test {
namespace {

Blob from_hex(const std::string& text) {
    Blob bytes;
    for (std::size_t i = 0; i < text.size(); i += 2) {
        bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(i, 2), nullptr, 16)));
    }
    return bytes;
}

class NetcodeTranscript : public testing::Test {
protected:
    void SetUp() override {
        const char* path = std::getenv("FORETICK_NETCODE_TRANSCRIPT");
        if (path == nullptr) {
            GTEST_SKIP() << "FORETICK_NETCODE_TRANSCRIPT does not name a recording of the "
                            "reference implementation, and the repository holds none";
        }
        std::ifstream file(path);
        ASSERT_TRUE(file) << "cannot read " << path;
        json = nlohmann::json::parse(file);
        key = transport::ByteReader(from_hex(json["private_key"])).array<Key>();
        token_bytes = transport::ByteReader(from_hex(json["connect_token"])).array<ConnectToken>();
        token = netcode::read_token(token_bytes).value();
        for (const auto& packet : json["packets"]) packets.push_back(from_hex(packet["bytes"]));

        rig.now = {};
        rig.unix_at_zero = token.created;
        rig.server_address = at(text("server_address"));
        client_address = at(text("client_address"));
    }

    std::string text(const char* name) { return json[name]; }

    nlohmann::json json;
    Key key{};
    ConnectToken token_bytes{};
    netcode::Token token;
    std::vector<Blob> packets;
    Address client_address;
    DialRig rig;
};

TEST_F(NetcodeTranscript, TokensOpenAndSealByteForByte) {
    EXPECT_EQ(token.sealed.protocol_id, std::stoull(text("protocol_id"), nullptr, 16));
    EXPECT_EQ(token.terms.servers, std::vector{rig.server_address});

    const netcode::PrivateToken opened = netcode::open_token(token.sealed, key).value();
    EXPECT_EQ(opened.holder.client_id, json["client_id"].get<std::uint64_t>());
    for (std::size_t i = 0; i < 256; ++i) EXPECT_EQ(opened.holder.user_data[i], 255 - i);

    netcode::Token rebuilt{token.created, token.sealed, opened.terms};
    rebuilt.sealed.bytes = {};
    netcode::seal_token(rebuilt.sealed, opened, key);
    EXPECT_EQ(netcode::write_token(rebuilt), token_bytes);
    EXPECT_EQ(ManualClient{rebuilt}.request(), packets.at(0));
}

TEST_F(NetcodeTranscript, PacketsOpenAndSealByteForByte) {
    int payloads = 0;
    for (std::size_t i = 1; i < packets.size(); ++i) {
        const bool from_client = json["packets"][i]["from"] == "client";
        const netcode::PacketKey packet_key{
            token.sealed.protocol_id,
            from_client ? token.terms.client_to_server : token.terms.server_to_client};
        transport::DatagramBuffer buffer{};
        const netcode::SealedPacket packet = netcode::parse_packet(packets[i]).value();
        const Blob body = blob(netcode::open_packet(packet, packet_key, buffer).value());
        EXPECT_EQ(static_cast<int>(packet.type), json["packets"][i]["type"].get<int>());
        EXPECT_EQ(blob(seal_packet(packet.type, packet.sequence, body, packet_key, buffer)),
                  packets[i]);
        if (packet.type != PacketType::payload) continue;
        ++payloads;
        EXPECT_EQ(std::string(body.begin(), body.end()),
                  text(from_client ? "client_payload" : "server_payload"));
    }
    EXPECT_EQ(payloads, 2);
}

TEST_F(NetcodeTranscript, OurServerAdmitsItsClient) {
    rig.listen({.max_clients = json["max_clients"].get<std::uint32_t>(),
                .protocol_id = token.sealed.protocol_id,
                .backend_key = key});
    const ManualClient client{token};
    const Blob challenge = rig.exchange(client_address, packets.at(0)).at(0);
    EXPECT_EQ(challenge.size(), packets.at(1).size());
    EXPECT_EQ(client.open(challenge).sequence, client.open(packets.at(1)).sequence);

    const Blob response = client.seal(PacketType::response, 1, client.open(challenge).body);
    EXPECT_EQ(rig.exchange(client_address, response), std::vector<Blob>{packets.at(3)});
    EXPECT_EQ(rig.arrivals.at(0).identity, json["client_id"].get<std::uint64_t>());
    EXPECT_EQ(rig.arrivals.at(0).user_data[1], 254);

    rig.exchange(client_address, packets.back());
    EXPECT_EQ(last_reason(rig.farewells), "left");
}

TEST_F(NetcodeTranscript, OurClientJoinsItsServer) {
    Dialer& client = rig.dial({.token = token_bytes}, client_address);
    rig.step();
    EXPECT_EQ(rig.log.back().bytes, packets.at(0));

    // The reference client spends sequence 0 on its request, so its response is our second.
    rig.inject({rig.server_address, client_address, packets.at(1)});
    rig.run_until([&] { return rig.log.size() == 3; });
    EXPECT_EQ(rig.log.back().bytes, packets.at(2));

    rig.inject({rig.server_address, client_address, packets.at(3)});
    rig.step();
    EXPECT_EQ(state(client), "connected");
}

}  // namespace
}  // namespace ft::dial_test
