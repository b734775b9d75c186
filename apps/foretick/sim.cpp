#include "sim.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <utility>
#include <vector>

#include <nlohmann/json.hpp>

#include "output.hpp"
#include "sim_page.hpp"

namespace command {
namespace {

using Json = nlohmann::ordered_json;

constexpr int exit_failed = 1;

/// Prints each tick's entries with the clients on the left and the server on the right.
class Columns {
public:
    void add(const ft::TimelineEntry& entry) {
        if (entry.at != at_) flush();
        at_ = entry.at;
        const bool is_server = entry.view == "server";
        const std::string viewer =
            is_server || entry.view == entry.actor ? "" : entry.view + " sees ";
        (is_server ? server_ : clients_)
            .push_back(printable(viewer + entry.actor + ": " + entry.text));
    }

    void flush() {
        const std::size_t rows = std::max(clients_.size(), server_.size());
        if (rows > 0 && !std::exchange(has_heading_, true)) print_row("time", "clients", "server");
        clients_.resize(rows);
        server_.resize(rows);
        for (std::size_t row = 0; row < rows; ++row)
            print_row(row == 0 ? fmt::format("{:.3f}s", ft::to_seconds(at_)) : "", clients_[row],
                      server_[row]);
        clients_.clear();
        server_.clear();
    }

private:
    static void print_row(std::string_view time, std::string_view left, std::string_view right) {
        fmt::print("{:>9}  {:<50} |{}{}\n", time, left, right.empty() ? "" : " ", right);
    }

    ft::Duration at_{};
    std::vector<std::string> clients_;
    std::vector<std::string> server_;
    bool has_heading_ = false;
};

ft::ScenarioResult run(SimFlags& flags, SimPage& page) {
    if (flags.page) page.listen(flags.options);
    return ft::run_scenario(flags.path, flags.options);
}

ft::ScenarioResult run_for_people(SimFlags flags, SimPage& page) {
    Columns columns;
    if (!flags.quiet) flags.options.timeline = [&](const auto& entry) { columns.add(entry); };
    ft::ScenarioResult result = run(flags, page);
    columns.flush();
    for (const ft::FailedExpectation& failure : result.failures) fmt::print("{}\n", failure.text());
    if (result.errors.empty())
        fmt::print("{} of {} expectations held.\n", result.expectations - result.failures.size(),
                   result.expectations);
    return result;
}

std::string text_of(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json json_of(const ft::Where& where, const std::string& message) {
    return {{"file", where.file ? *where.file : ""}, {"line", where.line}, {"message", message}};
}

Json json_of(const std::vector<ft::Diagnostic>& diagnostics) {
    Json all = Json::array();
    for (const ft::Diagnostic& each : diagnostics) all.push_back(json_of(each.where, each.message));
    return all;
}

Json json_of(const std::vector<ft::FailedExpectation>& failures) {
    Json all = Json::array();
    for (const ft::FailedExpectation& each : failures) {
        all.push_back(json_of(each.where, each.message));
        all.back()["at"] = ft::to_seconds(each.at);
        all.back()["found"] = each.found ? Json(*each.found) : Json();
    }
    return all;
}

/// The timeline is printed as it comes, since an hour's may be large.
ft::ScenarioResult run_for_programs(SimFlags flags, SimPage& page) {
    const auto print_entry = [comma = ""](const ft::TimelineEntry& entry) mutable {
        fmt::print("{}{}", std::exchange(comma, ","),
                   text_of({{"at", ft::to_seconds(entry.at)},
                            {"view", entry.view},
                            {"actor", entry.actor},
                            {"kind", entry.kind},
                            {"text", entry.text}}));
    };
    if (!flags.quiet) flags.options.timeline = print_entry;
    fmt::print(R"({{"timeline":[)");
    ft::ScenarioResult result = run(flags, page);
    const std::string rest = text_of({{"passed", result.passed()},
                                      {"expectations", result.expectations},
                                      {"failures", json_of(result.failures)},
                                      {"errors", json_of(result.errors)},
                                      {"warnings", json_of(result.warnings)}});
    fmt::print("],{}\n", rest.substr(1));
    return result;
}

}  // namespace

int sim(const SimFlags& flags) {
    if (const ft::Result<> free = flags.page.check(flags.path); !free) return refuse(free.error());
    SimPage page;
    const ft::ScenarioResult result =
        flags.json ? run_for_programs(flags, page) : run_for_people(flags, page);
    std::fflush(stdout);
    print(result.warnings);
    print(result.errors);
    if (!result.errors.empty()) return exit_bad_input;
    if (flags.page) {
        const std::string name = std::filesystem::path(flags.path).filename().string();
        const ft::Result<> written = flags.page.write(page.html(name, result));
        if (!written) return refuse(written.error());
    }
    return result.passed() ? 0 : exit_failed;
}

}  // namespace command
