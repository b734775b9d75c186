// No text here may cause a DNS query.

#include <gtest/gtest.h>

#include <string>

#include "foretick/platform/udp.hpp"

namespace ft {
namespace {

using namespace std::string_literals;

std::string resolved(std::string_view text) {
    const auto addresses = resolve(text);
    if (!addresses) return addresses.error().message;
    std::string list;
    for (const Address& address : *addresses)
        list += (list.empty() ? "" : " ") + address.to_string();
    return list;
}

TEST(Resolve, ReadsNumericAddresses) {
    EXPECT_EQ(resolved("127.0.0.1:7777"), "127.0.0.1:7777");
    EXPECT_EQ(resolved("[::1]:65535"), "[::1]:65535");
    EXPECT_EQ(resolved("[::ffff:7f00:1]:1"), "127.0.0.1:1");
}

TEST(Resolve, LocalhostIsBothLoopbackAddresses) {
    for (const char* text : {"localhost:7777", "LocalHost:7777", "localhost.:7777"})
        EXPECT_EQ(resolved(text), "127.0.0.1:7777 [::1]:7777");
}

#ifdef __linux__
TEST(Resolve, AsksTheSystemAboutAnyOtherName) {
    // The C library reads this as a number, and so asks no server.
    EXPECT_EQ(resolved("0x7f000001:7777"), "127.0.0.1:7777");
}
#endif

TEST(Resolve, NamesWhatIsWrongInOneLine) {
    const std::pair<std::string, const char*> cases[] = {
        {"", "needs a port"},
        {"localhost", "needs a port"},
        {"[::1]", "needs a port"},
        {":7777", "needs a host"},
        {"::1", "brackets"},
        {"::1:7777", "brackets"},
        {"localhost:", "port must be a number"},
        {"localhost:0", "a port other than 0"},
        {"localhost:-1", "port must be a number"},
        {"localhost:65536", "port must be a number"},
        {"localhost:http", "port must be a number"},
        {"localhost:77\n", "port must be a number"},
        {"127.0.0.256:7777", "four numbers"},
        {"127.1:7777", "four numbers"},
        {"[::1:7777", "brackets"},
        {"[localhost]:7777", "not valid IPv6"},
        {"local\nhost:7777", "not a host name"},
        {"local host:7777", "not a host name"},
        {"localhost\0:7777"s, "not a host name"},
        {std::string(254, 'a') + ":7777", "not a host name"},
    };
    for (const auto& [text, cause] : cases) {
        const auto result = resolve(text);
        ASSERT_FALSE(result) << text;
        const Error& error = result.error();
        EXPECT_EQ(error.code, ErrorCode::bad_argument);
        EXPECT_NE(error.message.find(cause), std::string::npos) << error.message;
        EXPECT_EQ(error.message.find('\n'), std::string::npos) << error.message;
    }
    EXPECT_EQ(resolved("{}:7777"), R"("{}" is not a host name)");
}

}  // namespace
}  // namespace ft
