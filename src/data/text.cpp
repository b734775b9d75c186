#include "data/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include "data/limits.hpp"
#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t sample_bytes = 4096;

struct Encoding {
    std::string_view mark;
    std::size_t width;
    bool big_endian;

    [[nodiscard]] char32_t unit(std::string_view bytes, std::size_t at) const {
        char32_t value = 0;
        for (std::size_t i = 0; i < width; ++i)
            value = value << 8 |
                    static_cast<unsigned char>(bytes[at + (big_endian ? i : width - 1 - i)]);
        return value;
    }
};

// UTF-32 is first, because its mark starts with that of UTF-16.
constexpr std::array<Encoding, 4> wide_encodings{{{"\xFF\xFE\0\0"sv, 4, false},
                                                  {"\0\0\xFE\xFF"sv, 4, true},
                                                  {"\xFF\xFE", 2, false},
                                                  {"\xFE\xFF", 2, true}}};
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Digits, separators and line ends are ASCII in any script, and so give a wide encoding away.
std::size_t evidence_for(const Encoding& encoding, std::string_view sample) {
    std::size_t ascii = 0;
    for (std::size_t at = 0; at + encoding.width <= sample.size(); at += encoding.width) {
        const char32_t unit = encoding.unit(sample, at);
        if (unit == 0 || unit > 0x10FFFF) return 0;
        ascii += unit < 0x80 ? 1 : 0;
    }
    return ascii;
}

const Encoding* wide_encoding_of(std::string_view bytes) {
    for (const Encoding& encoding : wide_encodings)
        if (bytes.starts_with(encoding.mark)) return &encoding;
    const std::string_view sample = bytes.substr(0, sample_bytes);
    const Encoding* best = nullptr;
    std::size_t most = std::max<std::size_t>(1, sample.size() / 64);
    for (const Encoding& encoding : wide_encodings) {
        const std::size_t evidence = evidence_for(encoding, sample);
        if (evidence <= most) continue;
        best = &encoding;
        most = evidence;
    }
    return best;
}

void unify_line_ends(std::string& text) {
    if (text.find('\r') == npos) return;
    std::size_t size = 0;
    char previous = 0;
    for (const char c : text) {
        if (c != '\n' || previous != '\r') text[size++] = c == '\r' ? '\n' : c;
        previous = c;
    }
    text.resize(size);
}

Line line_after(std::string_view text) {
    return static_cast<Line>(std::ranges::count(text, '\n')) + 1;
}

std::string from_wide(std::string_view bytes, const Encoding& encoding, Findings& findings) {
    std::string text;
    text.reserve(bytes.size() / encoding.width);
    std::size_t at = 0;
    while (at + encoding.width <= bytes.size()) {
        char32_t code = encoding.unit(bytes, at);
        const bool is_pair = encoding.width == 2 && code >> 10 == 0xD800 >> 10 &&
                             at + 4 <= bytes.size() &&
                             encoding.unit(bytes, at + 2) >> 10 == 0xDC00 >> 10;
        if (is_pair)
            code = 0x10000 + ((code & 0x3FF) << 10 | (encoding.unit(bytes, at + 2) & 0x3FF));
        if (!is_character(code)) break;
        append_utf8(text, code);
        at += is_pair ? 4 : encoding.width;
    }
    unify_line_ends(text);
    if (at != bytes.size())
        findings.error(line_after(text),
                       fmt::format("the UTF-{} text is damaged or cut short", encoding.width * 8));
    return text;
}

void append_windows_1252(std::string& text, std::string_view bytes) {
    // It differs from the first 256 code points only in these 32.
    constexpr std::u16string_view from_0x80 =
        u"\u20AC\x81\u201A\u0192\u201E\u2026\u2020\u2021\u02C6\u2030\u0160\u2039\u0152\x8D\u017D"
        u"\x8F"
        u"\x90\u2018\u2019\u201C\u201D\u2022\u2013\u2014\u02DC\u2122\u0161\u203A\u0153\x9D\u017E"
        u"\u0178";
    for (const unsigned char byte : bytes)
        append_utf8(text, byte >= 0x80 && byte < 0xA0 ? from_0x80[byte - 0x80] : byte);
}

/// Decides line by line, since a file that two editors have saved may hold both encodings.
std::string from_narrow(std::string_view bytes, Findings& findings) {
    std::string text(bytes);
    unify_line_ends(text);
    const std::size_t valid = valid_utf8_prefix(text);
    if (valid == text.size()) return text;

    const Line first = line_after(std::string_view(text).substr(0, valid));
    if (bytes.starts_with(utf8_mark)) {
        findings.error(first, "the UTF-8 text is damaged or cut short");
        return text;
    }
    findings.warning(first,
                     "this is not UTF-8, so it is read as Windows-1252; if letters come out wrong, "
                     "save the file as UTF-8");
    std::string mended;
    for (std::string_view rest = text; !rest.empty(); mended += '\n') {
        const std::string_view line = take_line(rest);
        if (valid_utf8_prefix(line) == line.size())
            mended += line;
        else
            append_windows_1252(mended, line);
    }
    return mended;
}

/// Why the bytes cannot be read, for the binary files that are most often given by mistake.
std::optional<std::string_view> binary_format_of(std::string_view bytes) {
    if (bytes.starts_with("\xC1\x83\x2A\x9E"))
        return "this is a binary Unreal asset; export it from the editor as CSV or JSON";
    if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("\xD0\xCF\x11\xE0"))
        return "this is a workbook or an archive; save the table as CSV";
    return std::nullopt;
}

std::string too_large(std::uintmax_t size) {
    return fmt::format("the file has {} bytes, and the limit is {} MiB", size,
                       max_file_bytes >> 20);
}

}  // namespace

std::optional<std::string> read_bytes(const std::filesystem::path& file, Findings& findings) {
    const auto refuse = [&](std::string message) {
        findings.error(0, std::move(message));
        return std::nullopt;
    };
    std::error_code error;
    const std::filesystem::file_status status = std::filesystem::status(file, error);
    if (!error && !is_regular_file(status)) return refuse("this is not a regular file");
    const std::uintmax_t size = error ? 0 : std::filesystem::file_size(file, error);
    if (error) return refuse("cannot read the file: " + error.message());
    if (size > max_file_bytes) return refuse(too_large(size));

    std::string bytes(size, '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return refuse("cannot read the file: " + std::generic_category().message(errno));
    if (!stream.read(bytes.data(), static_cast<std::streamsize>(size)))
        return refuse("cannot read the file to its end");
    return bytes;
}

bool starts_as_text(const std::filesystem::path& file) {
    std::string sample(sample_bytes, '\0');
    std::ifstream stream(file, std::ios::binary);
    stream.read(sample.data(), sample_bytes);
    sample.resize(static_cast<std::size_t>(stream.gcount()));
    return sample.find('\0') == npos || wide_encoding_of(sample) != nullptr;
}

std::optional<std::string> decode_text(std::string_view bytes, Findings& findings) {
    if (bytes.size() > max_file_bytes) findings.error(0, too_large(bytes.size()));
    if (const auto binary = binary_format_of(bytes)) findings.error(0, std::string(*binary));
    if (findings.failed()) return std::nullopt;

    const Encoding* wide = wide_encoding_of(bytes);
    if (const std::size_t nul = bytes.find('\0'); wide == nullptr && nul != npos) {
        findings.error(line_after(bytes.substr(0, nul)),
                       "there is a NUL byte, so this is not text");
        return std::nullopt;
    }
    std::string text =
        wide != nullptr ? from_wide(bytes, *wide, findings) : from_narrow(bytes, findings);
    if (const std::size_t nul = text.find('\0'); nul != npos)
        findings.error(line_after(text.substr(0, nul)), "there is a NUL, so this is not text");
    if (findings.failed()) return std::nullopt;
    if (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
    return text;
}

}  // namespace ft::detail::data
