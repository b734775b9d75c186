// The tables benchmark: how long a large curve table takes to load, and how that grows.

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <limits>
#include <string>
#include <vector>

#include "../report.hpp"
#include "foretick/data/load.hpp"

namespace {

constexpr int keys = 100;
constexpr std::size_t rows = 10'000;

double value_at(std::size_t row, int key) { return static_cast<double>(row * key % 99'991) / 100; }

std::string csv_table(std::size_t count) {
    std::string text = "---";
    for (int key = 1; key <= keys; ++key) text += fmt::format(",{}", key);
    for (std::size_t row = 0; row < count; ++row) {
        text += fmt::format("\r\nGroup.Set.Row{}", row);
        for (int key = 1; key <= keys; ++key)
            fmt::format_to(std::back_inserter(text), ",{}", value_at(row, key));
    }
    return text;
}

std::string json_table(std::size_t count) {
    std::string text = "[";
    for (std::size_t row = 0; row < count; ++row) {
        text += fmt::format("{}\r\n\t{{\r\n\t\t\"Name\": \"Group.Set.Row{}\"", row == 0 ? "" : ",",
                            row);
        for (int key = 1; key <= keys; ++key)
            fmt::format_to(std::back_inserter(text), ",\r\n\t\t\"{}\": {}", key,
                           value_at(row, key));
        text += "\r\n\t}";
    }
    return text + "\r\n]";
}

/// The fastest of a few runs, or infinity if the table does not come out right.
double seconds_to_load(const std::string& table, std::size_t count) {
    double fastest = std::numeric_limits<double>::infinity();
    for (int run = 0; run < 3; ++run) {
        const auto start = std::chrono::steady_clock::now();
        const ft::LoadedRules loaded = ft::load_rules_from_text(table, "table");
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        const std::vector<ft::CurveRule>& curves = loaded.rules.curves;
        if (!loaded.ok()) fmt::print(stderr, "tables: {}\n", loaded.errors.front().text());
        if (!loaded.ok() || curves.size() != count ||
            curves.back().at(keys) != value_at(count - 1, keys))
            return std::numeric_limits<double>::infinity();
        fastest = std::min(fastest, taken.count());
    }
    return fastest;
}

std::vector<Figure> measure() {
    const double csv = seconds_to_load(csv_table(rows), rows);
    const double more_csv = seconds_to_load(csv_table(10 * rows), 10 * rows);
    const double json = seconds_to_load(json_table(rows), rows);
    const double more_json = seconds_to_load(json_table(10 * rows), 10 * rows);
    return {{"csv_s", csv, Bound::under, 1},
            {"csv_growth", more_csv / csv, Bound::under, 15},
            {"json_s", json, Bound::under, 1},
            {"json_growth", more_json / json, Bound::under, 15}};
}

}  // namespace

int main(int argc, char** argv) {
    BenchmarkApp app("tables", "Measures the loading of large curve tables.");
    CLI11_PARSE(app, argc, argv);

    if (!app.json)
        fmt::print("tables: {} rows of {} keys, and the growth with ten times the rows\n", rows,
                   keys);
    return report("tables", measure(), app.json);
}
