#include "output.hpp"

#include <fmt/core.h>

#include <cstdio>

namespace command {

std::string printable(std::string_view text) {
    std::string safe;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const auto byte = [&](std::size_t i) {
            return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U;
        };
        const bool is_wide_control =
            byte(at) == 0xC2 && byte(at + 1) >= 0x80 && byte(at + 1) < 0xA0;
        if (is_wide_control) ++at;
        if (is_wide_control || byte(at) < ' ' || byte(at) == 0x7F)
            safe += fmt::format("\\x{:02x}", byte(at));
        else
            safe += text[at];
    }
    return safe;
}

void print(const std::vector<ft::Diagnostic>& diagnostics) {
    for (const ft::Diagnostic& diagnostic : diagnostics)
        fmt::print(stderr, "{}\n", printable(diagnostic.text()));
}

}  // namespace command
