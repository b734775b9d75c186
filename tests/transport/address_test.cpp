#include "foretick/transport/address.hpp"

#include <gmock/gmock.h>

#include "foretick/core/random.hpp"
#include "foretick/transport/status.hpp"

namespace ft {
namespace {

std::string reprint(std::string_view text) {
    const Result<Address> address = Address::parse(text);
    return address ? address->to_string() : address.error().message;
}

TEST(Address, ReadsBytesInNetworkOrder) {
    EXPECT_EQ(Address::parse("1.2.3.255:7777").value(),
              (Address{Address::Family::ipv4, {1, 2, 3, 255}, 7777}));
    EXPECT_EQ(Address::parse("[102:304::]:0").value(),
              (Address{Address::Family::ipv6, {1, 2, 3, 4}, 0}));
}

TEST(Address, PrintsIpv6InCanonicalForm) {
    EXPECT_EQ(reprint("[0:0:0:0:0:0:0:0]:1"), "[::]:1");
    EXPECT_EQ(reprint("[0::0001]:65535"), "[::1]:65535");
    EXPECT_EQ(reprint("[2001:DB8:0:0:1:0:0:1]:1"), "[2001:db8::1:0:0:1]:1");
    EXPECT_EQ(reprint("[1:0:0:2:0:0:0:3]:1"), "[1:0:0:2::3]:1");
    EXPECT_EQ(reprint("[1:2:3::5:6:7:8]:1"), "[1:2:3:0:5:6:7:8]:1");
    EXPECT_EQ(reprint("[::ffff:102:304]:1"), "[::ffff:1.2.3.4]:1");
    EXPECT_EQ(reprint("[64:ff9b::1.2.3.4]:1"), "[64:ff9b::102:304]:1");
}

TEST(Address, ReadsWhatItPrints) {
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const bool ipv4 = random.chance(0.2);
        Address address{.family = ipv4 ? Address::Family::ipv4 : Address::Family::ipv6,
                        .port = static_cast<std::uint16_t>(random.next())};
        for (std::size_t at = 0; at < (ipv4 ? 4U : 16U); ++at)
            if (random.chance(0.3)) address.bytes[at] = static_cast<std::uint8_t>(random.next());
        ASSERT_EQ(Address::parse(address.to_string()).value(), address);
    }
}

TEST(Address, SaysWhatIsWrong) {
    const auto expect_all = [](std::initializer_list<const char*> texts, const char* cause) {
        for (const char* text : texts) EXPECT_THAT(reprint(text), testing::HasSubstr(cause));
    };
    expect_all({"", "1.2.3.4", "[::1]"}, "needs a port");
    expect_all({"1.2.3.4:", "1.2.3.4:65536", "1.2.3.4:-1", "[::1]:7x"}, "the port must be");
    expect_all({"::1:7777", "[::1:7777"}, "goes in brackets");
    expect_all({":1", "localhost:1", "1.2.3:1", "1.2.3.4.5:1", "1.2.3.256:1", "1.2.3.04:1"},
               "four numbers");
    expect_all({"[]:1", "[1::2::3]:1", "[:::]:1", "[1:2:3:4:5:6:7]:1", "[1:2:3:4::5:6:7:8]:1",
                "[00001::]:1", "[1.2.3.4::]:1", "[fe80::1%eth0]:1"},
               "not valid IPv6");
}

TEST(Address, AnErrorIsOneShortLine) {
    const std::string message = reprint("a\nb" + std::string(1000, 'c'));
    EXPECT_THAT(message, testing::StartsWith("'a?bccc"));
    EXPECT_LT(message.size(), 200U);
}

TEST(Disconnect, HasANameAndASentence) {
    EXPECT_EQ(to_string(DisconnectReason::server_full), "server_full");
    EXPECT_EQ((Disconnect{DisconnectReason::server_full, ""}.message()), "the server is full");
    EXPECT_EQ((Disconnect{DisconnectReason::kicked, "idle"}.message()),
              "kicked by the server: idle");
}

}  // namespace
}  // namespace ft
