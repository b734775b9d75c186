#include "output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace command {

std::string printable(std::string_view text) {
    const auto is_ascii = [](char letter) { return static_cast<unsigned char>(letter) < 0x80; };
    std::string safe;
    while (!text.empty()) {
        std::size_t size = 1;
        if (!is_ascii(text[0])) {
            // fmt knows which characters print, and which bytes are no UTF-8.
            size = static_cast<std::size_t>(std::ranges::find_if(text, is_ascii) - text.begin());
            const std::string quoted = fmt::format("{:?}", text.substr(0, size));
            safe.append(quoted, 1, quoted.size() - 2);
        } else if (text[0] < ' ' || text[0] == 0x7F) {
            safe += fmt::format("\\x{:02x}", static_cast<int>(text[0]));
        } else {
            safe += text[0];
        }
        text.remove_prefix(size);
    }
    return safe;
}

void print(const std::vector<ft::Diagnostic>& diagnostics) {
    for (const ft::Diagnostic& diagnostic : diagnostics)
        fmt::print(stderr, "{}\n", printable(diagnostic.text()));
}

int refuse(const ft::Error& error) {
    fmt::print(stderr, "foretick: {}\n", printable(error.message));
    return exit_bad_input;
}

}  // namespace command
