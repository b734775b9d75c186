#include "files.hpp"

#include <algorithm>
#include <string>

#include "abilities/wire.hpp"
#include "data/strings.hpp"
#include "data/text.hpp"
#include "data/toml_file.hpp"

namespace ft::fuzz {
namespace {

using namespace detail::data;
using detail::require;

bool imports_from_elsewhere(std::string_view bytes) {
    SourceFile file("", {});
    const std::string text = decode_text(bytes, file.findings).value_or("");
    // A key can be spelt with escapes.
    if (fold_case(text).find("import") == npos && text.find('\\') == npos) return false;
    return std::ranges::any_of(read_rule_file(text, {file}).imports, [](const Import& import) {
        const std::string& path = import.path.text;
        return path.find_first_of("/\\") == 0 || path.find("..") != npos || path.find(':') != npos;
    });
}

void check_messages(const std::vector<Diagnostic>& diagnostics) {
    const auto is_control = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
    for (const Diagnostic& each : diagnostics)
        require(!each.message.empty() && std::ranges::none_of(each.text(), is_control),
                "a message is not one line of text");
}

void check_that_clients_accept(const Rules& rules) {
    BitWriter out;
    detail::abilities::write_rules(rules, out);
    BitReader in(out.bytes());
    const Rules received = detail::abilities::read_rules(in);
    require(in.ok() && std::ranges::all_of(check(received), &Diagnostic::warning),
            "a client would refuse rules that loaded");
}

}  // namespace

std::optional<LoadedRules> load_and_check(Bytes bytes, const char* name,
                                          const ImportOptions& options) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (imports_from_elsewhere(text)) return std::nullopt;
    LoadedRules loaded = load_rules_from_text(text, scenario_folder() / name, options);
    check_messages(loaded.errors);
    check_messages(loaded.warnings);
    if (!loaded.ok()) return loaded;
    require(to_json(loaded).starts_with('{'), "the rules have no JSON");
    check_that_clients_accept(loaded.rules);
    return loaded;
}

}  // namespace ft::fuzz
