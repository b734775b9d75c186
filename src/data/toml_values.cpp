#include "data/toml_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "abilities/names.hpp"
#include "data/limits.hpp"
#include "data/number.hpp"
#include "data/strings.hpp"

namespace ft::detail::data {
namespace {

using Kind = Node::Kind;

std::optional<double> seconds_in(std::string_view text) {
    text = trim(text);
    const bool in_ms = text.ends_with("ms");
    if (!text.ends_with('s')) return std::nullopt;
    const std::optional<double> number =
        parse_real(trim(text.substr(0, text.size() - (in_ms ? 2 : 1))));
    if (!number || !std::isfinite(*number)) return std::nullopt;
    return in_ms ? *number / 1000 : *number;
}

Magnitude read_formula(const Field& field) {
    Keys keys(field, "a magnitude");
    Magnitude magnitude;
    keys["attribute"].into(magnitude.attribute);
    keys["caller"].into(magnitude.caller);
    keys["code"].into(magnitude.code);
    keys["curve"].into(magnitude.curve);
    keys["of"].into(magnitude.of, {"source", "target"});
    keys["base"].into(magnitude.base);
    keys["snapshot"].into(magnitude.snapshot);
    keys["inverse"].into(magnitude.inverse);
    keys["coefficient"].into(magnitude.coefficient);
    keys["pre"].into(magnitude.pre);
    keys["post"].into(magnitude.post);
    if (!magnitude.constant()) return magnitude;
    field.error("a magnitude needs an attribute, a curve, a caller or code");
    return 1;
}

std::vector<TagQuery> read_queries(const Field& field) {
    std::vector<TagQuery> queries;
    for (const Field& item : field.items()) queries.push_back(read_query(item));
    return queries;
}

}  // namespace

std::optional<double> read_seconds(const Field& field) {
    const bool has_text = field.is(Kind::text) && !field.is_word("");
    const std::optional<double> seconds = has_text ? seconds_in(field.name().text) : std::nullopt;
    if (seconds && *seconds >= 0 && *seconds <= max_written_seconds) return seconds;
    field.must_be(seconds ? "a time from 0 to a year"
                          : R"(a time with a unit, such as "500ms" or "1.5s")");
    return std::nullopt;
}

std::optional<Magnitude> read_magnitude(const Field& field) {
    if (!field) return std::nullopt;
    if (field.is(Kind::table)) return read_formula(field);
    if (field.is_number()) return field.number().value_or(1);
    field.must_be("a number or a table");
    return 1;
}

std::optional<Magnitude> read_time(const Field& field) {
    if (!field) return std::nullopt;
    return field.is(Kind::table) ? read_formula(field) : read_seconds(field).value_or(1);
}

std::vector<Amount> read_amounts(const Field& field, MagnitudeReader read) {
    std::vector<Amount> amounts;
    for (const Field& entry : field.entries()) amounts.push_back({entry.key(), *read(entry)});
    return amounts;
}

TagQuery read_query(const Field& field) {
    TagQuery query;
    if (!field.is(Kind::table)) {
        field.into(query.all);
        return query;
    }
    Keys keys(field, "a query");
    keys["all"].into(query.all);
    keys["any"].into(query.any);
    keys["none"].into(query.none);
    query.all_of = read_queries(keys["all_of"]);
    query.any_of = read_queries(keys["any_of"]);
    query.none_of = read_queries(keys["none_of"]);
    keys["exact"].into(query.exact);
    return query;
}

Name read_audience(const Field& field) {
    const std::array<std::string, 6> known{"everyone", "owner",        "group",
                                           "source",   "source_group", "nobody"};
    Name audience = field.name();
    const std::string word = abilities::fold_case(audience.text);
    if (word == "source") audience.text = "instigator";
    if (word == "source_group") audience.text = "instigator_group";
    // Any other name may be an audience in C++, which only the game knows.
    if (!audience || std::ranges::count(known, word) != 0) return audience;
    if (const std::string hint = abilities::suggestion(word, known); !hint.empty())
        field.warning("C++ must describe the audience " + abilities::in_quotes(audience.text) +
                      hint);
    return audience;
}

void read_interpolation(const Field& field, Interpolation& target) {
    field.into(target, {"linear", "constant", "cubic"});
}

}  // namespace ft::detail::data
