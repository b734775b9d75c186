#include "data/text.hpp"

#include <gmock/gmock.h>

#include <string>

namespace ft::detail::data {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

template <class Unit>
std::string bytes_of(std::basic_string_view<Unit> text, bool big_endian) {
    std::string bytes;
    for (const Unit unit : text)
        for (std::size_t i = 0; i < sizeof(Unit); ++i)
            bytes += static_cast<char>(unit >> 8 * (big_endian ? sizeof(Unit) - 1 - i : i));
    return bytes;
}

std::string decoded(const std::string& bytes) {
    Findings findings;
    const std::optional<std::string> text = decode_text(bytes, findings);
    if (text) return *text;
    return std::to_string(findings.errors().at(0).line) + ": " + findings.errors().at(0).message;
}

TEST(Text, EveryUnicodeEncodingReadsTheSameWithOrWithoutAMark) {
    const std::string expected = "一,1\nÉ🔥,2\n";
    EXPECT_EQ(decoded(expected), expected);
    EXPECT_EQ(decoded("\xEF\xBB\xBF" + expected), expected);
    const std::u16string_view utf16 = u"\uFEFF一,1\r\nÉ🔥,2\r\n";
    const std::u32string_view utf32 = U"\uFEFF一,1\r\nÉ🔥,2\r\n";
    for (const bool big_endian : {false, true}) {
        for (const std::size_t start : {0, 1}) {
            EXPECT_EQ(decoded(bytes_of(utf16.substr(start), big_endian)), expected);
            EXPECT_EQ(decoded(bytes_of(utf32.substr(start), big_endian)), expected);
        }
    }
}

TEST(Text, EveryLineEndBecomesANewline) { EXPECT_EQ(decoded("a\r\nb\rc\n\r\nd"), "a\nb\nc\n\nd"); }

TEST(Text, LinesThatAreNotUtf8AreWindows1252WithAWarning) {
    Findings findings;
    EXPECT_EQ(decode_text("é\n\xC9p\xE9 \x80\x9F\n", findings), "é\nÉpé €Ÿ\n");
    ASSERT_EQ(findings.warnings().size(), 1);
    EXPECT_EQ(findings.warnings()[0].line, 2);
}

TEST(Text, DamageIsRefusedWithItsLine) {
    EXPECT_THAT(decoded("\xEF\xBB\xBFx\n\xC0\xAF"), HasSubstr("2: the UTF-8 text is damaged"));
    EXPECT_THAT(decoded("\xFF\xFEx\0\n\0y"s), HasSubstr("2: the UTF-16 text is damaged"));
    EXPECT_THAT(decoded("\xFF\xFEx\0\0\xD8y\0"s), HasSubstr("1: the UTF-16 text is damaged"));
    EXPECT_THAT(decoded("Name,1\nFire\0,2\n"s), HasSubstr("2: there is a NUL"));
}

TEST(Text, AssetsAndWorkbooksAreToldHowToBecomeText) {
    EXPECT_THAT(decoded("\xC1\x83\x2A\x9E\0\0"s), HasSubstr("export it from the editor"));
    EXPECT_THAT(decoded("PK\x03\x04\0\0"s), HasSubstr("save the table as CSV"));
}

}  // namespace
}  // namespace ft::detail::data
