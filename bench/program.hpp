#pragma once

#include <fmt/format.h>

#include <cmath>
#include <string>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

/// The command line that every benchmark has: `--json`, and errors of one line.
struct BenchmarkApp : CLI::App {
    BenchmarkApp(const std::string& name, const std::string& purpose) : CLI::App(purpose) {
        add_flag("--json", json, "Print one line of JSON");
        failure_message([name](const CLI::App* /*app*/, const CLI::Error& error) {
            return fmt::format("{}: {}\n", name, error.what());
        });
    }

    bool json = false;
};

/// To four decimals, for a line of JSON.
inline double rounded(double figure) { return std::round(figure * 1e4) / 1e4; }
