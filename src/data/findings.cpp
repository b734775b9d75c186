#include "data/findings.hpp"

#include <fmt/core.h>

#include <string_view>
#include <utility>

#include "data/limits.hpp"

namespace ft::detail::data {
namespace {

void add(std::vector<Findings::Finding>& list, std::string_view plural, Findings::Finding finding) {
    if (list.size() > max_findings) return;
    if (list.size() == max_findings)
        finding.message =
            fmt::format("more than {} {}; the rest are left out", max_findings, plural);
    list.push_back(std::move(finding));
}

}  // namespace

void Findings::error(Line line, std::string message) {
    add(errors_, "errors", {line, std::move(message)});
}

void Findings::warning(Line line, std::string message) {
    add(warnings_, "warnings", {line, std::move(message)});
}

bool Findings::full() const { return errors_.size() > max_findings; }

}  // namespace ft::detail::data
