#include "transport/goodbye.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "foretick/core/random.hpp"

namespace ft::transport {
namespace {

using enum DisconnectReason;

std::string heard(const std::string& text) {
    std::vector<std::uint8_t> body(text.begin(), text.end());
    body.insert(body.begin(), static_cast<std::uint8_t>(kicked));
    return read_goodbye(body, left).detail;
}

TEST(Goodbye, TextInAnyScriptArrivesUnchanged) {
    const std::string text = "{} %s \"é\" 日本語 עברית 🎮";
    EXPECT_EQ(heard(text), text);
}

TEST(Goodbye, ControlCharactersAndBrokenEncodingsAreStripped) {
    EXPECT_EQ(heard(std::string("a\0b\r\n\x1b[0m\x7f", 10)), "ab[0m");
    EXPECT_EQ(heard("x\xc2\x9by\xe2\x80\xa8z"), "xyz") << "a C1 code and a line separator";
    EXPECT_EQ(heard("x\xc0\x8ay\xed\xa0\x80z\xf4\x90\x80\x80\xff\xe6\x97"), "xyz");
}

TEST(Goodbye, TextIsCutAtTheLimitBetweenCharacters) {
    const std::string full(max_detail_size, 'x');
    EXPECT_EQ(heard(full), full);
    EXPECT_EQ(heard(full + "y"), full);
    EXPECT_EQ(heard(full.substr(1) + "é"), full.substr(1));
    EXPECT_EQ(write_goodbye({kicked, std::string(5000, 'x')}).size(), 1 + max_detail_size);
}

TEST(Goodbye, EveryNamedReasonTravelsAndAnyOtherIsAProtocolError) {
    for (unsigned number = 0; number < 256; ++number) {
        const auto reason = static_cast<DisconnectReason>(number);
        EXPECT_EQ(read_goodbye(write_goodbye({reason, ""}), left).reason,
                  to_string(reason) == "unknown" ? protocol_error : reason);
    }
}

TEST(Goodbye, AnyBytesGiveOneShortCleanLine) {
    Random random(1);
    for (int i = 0; i < 300; ++i) {
        std::string bytes(random.below(2 * max_detail_size), ' ');
        for (char& byte : bytes) byte = static_cast<char>(random.next());
        const std::string text = heard(bytes);
        ASSERT_LE(text.size(), max_detail_size);
        ASSERT_TRUE(std::ranges::none_of(text, [](unsigned char c) { return c < 0x20; })) << i;
        ASSERT_EQ(heard(text), text);
    }
}

}  // namespace
}  // namespace ft::transport
