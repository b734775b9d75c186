#include "data/strings.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace ft::detail::data {
namespace {

// No-break, thin, narrow no-break, zero-width and ideographic spaces, and a stray byte-order mark.
constexpr std::array<std::string_view, 6> wide_spaces{
    "\xC2\xA0", "\xE2\x80\x89", "\xE2\x80\xAF", "\xE2\x80\x8B", "\xE3\x80\x80", "\xEF\xBB\xBF"};

bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
bool is_ascii_space(char c) { return c == ' ' || c == '\t' || c == '\n'; }
bool is_continuation(char c) { return (static_cast<unsigned char>(c) & 0xC0) == 0x80; }
char lower_letter(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::size_t trailing_space(std::string_view text) {
    if (text.empty()) return 0;
    if (is_ascii(text.back())) return is_ascii_space(text.back()) ? 1 : 0;
    for (const std::string_view space : wide_spaces)
        if (text.ends_with(space)) return space.size();
    return 0;
}

/// The length of the well-formed sequence of several bytes that `text` starts with, or 0.
std::size_t sequence_length(std::string_view text) {
    constexpr std::array<char32_t, 5> smallest{0, 0, 0x80, 0x800, 0x10000};
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) return 0;
    char32_t code = lead & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        if (!is_continuation(c)) return 0;
        code = code << 6 | (static_cast<unsigned char>(c) & 0x3FU);
    }
    return code >= smallest[length] && is_character(code) ? length : 0;
}

}  // namespace

bool is_character(char32_t code) { return code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF); }

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    const int following = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    text += static_cast<char>(0xFF80U >> following | code >> (6 * following));
    for (int i = following - 1; i >= 0; --i)
        text += static_cast<char>(0x80U | (code >> (6 * i) & 0x3FU));
}

std::size_t valid_utf8_prefix(std::string_view text) {
    std::size_t at = 0;
    while (at < text.size()) {
        const std::size_t length = is_ascii(text[at]) ? 1 : sequence_length(text.substr(at));
        if (length == 0) break;
        at += length;
    }
    return at;
}

std::size_t leading_space(std::string_view text) {
    if (text.empty()) return 0;
    if (is_ascii(text.front())) return is_ascii_space(text.front()) ? 1 : 0;
    for (const std::string_view space : wide_spaces)
        if (text.starts_with(space)) return space.size();
    return 0;
}

std::string_view trim(std::string_view text) {
    while (const std::size_t size = leading_space(text)) text.remove_prefix(size);
    while (const std::size_t size = trailing_space(text)) text.remove_suffix(size);
    return text;
}

std::string_view take_line(std::string_view& rest) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    return line;
}

bool is_word(std::string_view text, std::string_view word) {
    while (!text.empty()) {
        const std::size_t ignored = text.front() == '_' ? 1 : leading_space(text);
        if (ignored == 0) {
            if (word.empty() || lower_letter(text.front()) != lower_letter(word.front()))
                return false;
            word.remove_prefix(1);
        }
        text.remove_prefix(std::max<std::size_t>(ignored, 1));
    }
    return word.empty();
}

}  // namespace ft::detail::data
