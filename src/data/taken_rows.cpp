#include "data/taken_rows.hpp"

#include <fmt/core.h>

#include <string_view>
#include <unordered_set>
#include <vector>

#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

template <class Rule>
void drop_taken(std::vector<Rule>& rules, std::unordered_map<std::string, Where>& taken,
                SourceFile& file, std::string_view advice) {
    // A name that is twice in this file stays, to be reported as the error that it is.
    std::unordered_set<std::string> met;
    std::erase_if(rules, [&](const Rule& rule) {
        const std::string key = fold_case(rule.name.text);
        const Where& first = taken.try_emplace(key, rule.name.where).first->second;
        if (first.file == file.shown || !met.insert(key).second) return false;
        file.findings.warning(
            rule.name.where.line,
            fmt::format("{} is left out, since {}:{} has that name{}", in_quotes(rule.name.text),
                        *first.file, first.line, advice));
        return true;
    });
}

}  // namespace

void TakenRows::admit(Rules& rules, SourceFile& file) {
    drop_taken(rules.curves, curves_, file, "; to have both, import this file with a prefix");
    drop_taken(rules.attributes, attributes_, file, "");
}

}  // namespace ft::detail::data
