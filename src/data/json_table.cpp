#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>
#include <unordered_map>

#include <nlohmann/json.hpp>

#include "data/limits.hpp"
#include "data/strings.hpp"
#include "data/table.hpp"

namespace ft::detail::data {
namespace {

/// Counts the lines that the parser has read, which it does not tell its listener.
struct CountingIterator {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char* at;
    Line* line;

    reference operator*() const { return *at; }
    bool operator==(const CountingIterator& other) const { return at == other.at; }
    CountingIterator& operator++() {
        *line += *at++ == '\n' ? 1 : 0;
        return *this;
    }
};

/// The parser's message, less its own idea of the place and its copy of the input.
std::string_view cause_in(std::string_view message) {
    for (const std::string_view preamble : {"] ", " - "})
        if (const std::size_t at = message.find(preamble); at < message.find('\''))
            message.remove_prefix(at + preamble.size());
    return message.substr(0, std::min(message.find("; last read"), message.find(" parsing '")));
}

/// Listens to the parser and fills a table. What is nested within a member is passed over.
class Listener {
public:
    Listener(Table& table, Findings& findings) : table_(table), findings_(findings) {}

    void listen_to(std::string_view text) {
        const CountingIterator begin{text.data(), &line_};
        const CountingIterator end{text.data() + text.size(), &line_};
        nlohmann::json::sax_parse(begin, end, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true);
    }

    bool null() { return value(""); }
    bool boolean(bool truth) { return value(truth ? "true" : "false"); }
    bool number_integer(std::int64_t number) { return value(fmt::format_int(number).c_str()); }
    bool number_unsigned(std::uint64_t number) { return value(fmt::format_int(number).c_str()); }
    bool string(const std::string& text) { return value(trim(text)); }
    bool binary(const nlohmann::json::binary_t& /*bytes*/) { return value(""); }

    bool number_float(double /*number*/, std::string text) {
        std::ranges::replace(text, ',', '.');  // The parser spells it in the program's locale.
        return value(text);
    }

    bool start_array(std::size_t /*size*/) { return (depth_ == 0 || value("[...]")) && descend(); }
    bool start_object(std::size_t /*size*/) {
        return (depth_ == in_table || value("{...}")) && descend();
    }

    bool end_array() {
        --depth_;
        return true;
    }

    bool end_object() {
        if (--depth_ != in_table) return true;
        const bool added = table_.add(row_, findings_);
        row_.cells.clear();
        return added;
    }

    bool key(const std::string& name) {
        if (depth_ != in_row) return true;
        if (row_.cells.size() == max_columns)
            return fail(fmt::format("the row is past the limit of {} members", max_columns));
        const Column column = column_of(trim(name));
        if (std::exchange(last_rows_[column], table_.rows.size() + 1) > table_.rows.size())
            return fail(fmt::format("the row has two members named {}", in_quotes(name)));
        row_.cells.push_back({{}, column, line_});
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                     const nlohmann::json::exception& error) {
        return fail(fmt::format("this is not valid JSON: {}", cause_in(error.what())));
    }

private:
    static constexpr std::size_t in_table = 1;
    static constexpr std::size_t in_row = 2;

    bool value(std::string_view text) {
        if (depth_ < in_row) return fail("a JSON table is an array of objects, one for each row");
        if (depth_ == in_row) row_.cells.back().text = table_.keep(text);
        return true;
    }

    bool descend() {
        return ++depth_ <= max_nesting ||
               fail(fmt::format("the nesting is past the limit of {} levels", max_nesting));
    }

    bool fail(std::string message) {
        findings_.error(line_, std::move(message));
        return false;
    }

    Column column_of(std::string_view name) {
        // Rows mostly repeat their members in one order.
        const auto place = static_cast<Column>(row_.cells.size());
        if (place < table_.headings.size() && table_.heading(place) == name) return place;
        const auto next = static_cast<Column>(table_.headings.size());
        const auto [entry, is_new] = columns_.try_emplace(fold_case(name), next);
        if (is_new) {
            table_.headings.push_back({table_.keep(name), next, line_});
            last_rows_.push_back(0);
        }
        return entry->second;
    }

    Table& table_;
    Findings& findings_;
    Line line_ = 1;
    std::size_t depth_ = 0;
    Row row_;
    std::unordered_map<std::string, Column> columns_;
    std::vector<std::size_t> last_rows_;  // The last row, from 1, in which each column was met.
};

}  // namespace

Table read_json_table(std::string_view text, Findings& findings) {
    Table table;
    Listener(table, findings).listen_to(text);
    return table;
}

}  // namespace ft::detail::data
