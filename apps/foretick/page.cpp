#include "page.hpp"

#include <fmt/core.h>

#include <utility>

#include "output.hpp"

namespace command {
namespace {

constexpr std::string_view style = R"(
:root { color-scheme: light dark; --paper: #f7f8fa; --card: #fff; --ink: #1d2330; --faint: #667085;
  --rule: #dfe3ea; --good: #12805c; --bad: #cc3340; --warn: #a96300; --c0: #2563d9; --c1: #d9730d;
  --c2: #12805c; --c3: #9246d1; --c4: #0b8a9e; --c5: #c23b87; }
@media (prefers-color-scheme: dark) {
  :root { --paper: #12151c; --card: #1b202b; --ink: #e4e8f0; --faint: #96a0b4; --rule: #303848;
    --good: #4fcf9b; --bad: #ff7580; --warn: #f0b04f; --c0: #6ea2ff; --c1: #ffa24d; --c2: #4fcf9b;
    --c3: #c48cff; --c4: #4ccbe0; --c5: #f57fbd; } }
body { margin: 0 auto; padding: 24px; max-width: 1100px; background: var(--paper);
  color: var(--ink); font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 32px 0 8px; font-size: 18px; }
p { margin: 4px 0 12px; color: var(--faint); }
p.warning { color: var(--bad); }
dl { display: flex; flex-wrap: wrap; gap: 10px; margin: 16px 0; }
dl div, figure, table { background: var(--card); border: 1px solid var(--rule);
  border-radius: 8px; }
dl div { padding: 8px 16px; }
dt { color: var(--faint); font-size: 13px; }
dd { margin: 0; font-size: 19px; font-weight: 600; }
figure { margin: 0 0 12px; padding: 12px; overflow-x: auto; }
figcaption { font-weight: 600; }
figcaption span { margin-left: 14px; font-weight: 400; font-size: 13px; }
table { width: 100%; border-spacing: 0; font-size: 14px; }
th, td { padding: 5px 12px; text-align: left; }
th { color: var(--faint); font-weight: 400; }
td { border-top: 1px solid var(--rule); }
svg { display: block; font-size: 13px; }
svg text { fill: currentColor; }
svg .rule { stroke: var(--rule); }
svg .card { fill: var(--paper); stroke: var(--rule); }
.faint { color: var(--faint); } .good { color: var(--good); } .bad { color: var(--bad); }
.warn { color: var(--warn); } .strong { font-weight: 600; }
.c0 { color: var(--c0); } .c1 { color: var(--c1); } .c2 { color: var(--c2); }
.c3 { color: var(--c3); } .c4 { color: var(--c4); } .c5 { color: var(--c5); }
)";

std::string row_of(std::string_view tag, const Page::Row& cells) {
    std::string row = "<tr>";
    for (const std::string& cell : cells) row += fmt::format("<{0}>{1}</{0}>", tag, escaped(cell));
    return row + "</tr>\n";
}

}  // namespace

std::string escaped(std::string_view text) {
    constexpr std::string_view special = "&<>\"'";
    std::string safe;
    for (const char each : printable(text)) {
        if (special.find(each) == std::string_view::npos)
            safe += each;
        else
            safe += fmt::format("&#{};", static_cast<int>(each));
    }
    return safe;
}

Page::Page(std::string title, std::string_view subtitle) : title_(std::move(title)) {
    body_ = fmt::format("<h1>{}</h1>\n", escaped(title_));
    note(subtitle);
}

void Page::facts(const std::vector<Fact>& facts) {
    body_ += "<dl>\n";
    for (const Fact& fact : facts)
        body_ += fmt::format("<div><dt>{}</dt><dd>{}</dd></div>\n", escaped(fact.name),
                             escaped(fact.value));
    body_ += "</dl>\n";
}

void Page::heading(std::string_view text) { body_ += fmt::format("<h2>{}</h2>\n", escaped(text)); }

void Page::note(std::string_view text) { body_ += fmt::format("<p>{}</p>\n", escaped(text)); }

void Page::warning(std::string_view text) {
    body_ += fmt::format("<p class=\"warning\">{}</p>\n", escaped(text));
}

void Page::table(const Row& headings, const std::vector<Row>& rows) {
    body_ += "<table>\n";
    body_ += row_of("th", headings);
    for (const Row& row : rows) body_ += row_of("td", row);
    body_ += "</table>\n";
}

std::string Page::html() const {
    // The policy is a second guard: even text that escaped `escaped` could run and load nothing.
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}</title>
<style>{}</style>
</head>
<body>
{}</body>
</html>
)",
                       escaped(title_), style, body_);
}

}  // namespace command
