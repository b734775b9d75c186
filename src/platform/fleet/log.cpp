#include "platform/fleet/log.hpp"

#include <fmt/chrono.h>

#include <array>
#include <cstdio>
#include <utility>

#include <nlohmann/json.hpp>

namespace ft::fleet {
namespace {

constexpr std::size_t max_waiting_lines = 4096;
constexpr std::size_t max_text_size = 1024;
constexpr std::array<std::string_view, 3> level_names{"info", "warning", "error"};

/// Printable ASCII alone, so that no text can end its line or steer a terminal.
std::string json_string(std::string_view text) {
    return nlohmann::json(text.substr(0, max_text_size))
        .dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string word(std::string_view text, LogFormat format) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.:/[],";
    const bool is_plain = !text.empty() && text.find_first_not_of(plain) == std::string_view::npos;
    if (format == LogFormat::text && is_plain) return std::string(text.substr(0, max_text_size));
    return json_string(text);
}

std::string timestamp() {
    using namespace std::chrono;
    const auto since_1970 = floor<milliseconds>(system_clock::now().time_since_epoch()).count();
    return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z",
                       fmt::gmtime(static_cast<std::time_t>(since_1970 / 1000)), since_1970 % 1000);
}

std::string line_of(LogFormat format, LogLevel level, std::string_view event,
                    std::initializer_list<LogField> fields) {
    const bool json = format == LogFormat::json;
    std::string line = fmt::format(
        fmt::runtime(json ? R"({{"time":"{}","level":"{}","event":{})" : "{} {} {}"), timestamp(),
        level_names.at(static_cast<std::size_t>(level)), word(event, format));
    for (const LogField& field : fields) {
        std::string name(field.name);
        if (name == "time" || name == "level" || name == "event") name += '_';
        const std::string* text = std::get_if<std::string>(&field.value);
        line += fmt::format(fmt::runtime(json ? ",{}:{}" : " {}={}"), word(name, format),
                            text != nullptr ? word(*text, format)
                                            : std::to_string(std::get<std::int64_t>(field.value)));
    }
    if (json) line += '}';
    return line;
}

void print_line(std::string_view line) {
    (void)std::fprintf(stdout, "%.*s\n", static_cast<int>(line.size()), line.data());
    (void)std::fflush(stdout);
}

}  // namespace

Log::Log(LogFormat format, std::function<void(std::string_view)> write)
    : format_(format), write_(write ? std::move(write) : print_line) {
    writer_.emplace([this] {
        write_waiting();
        return std::chrono::hours(1);
    });
}

Log::~Log() {
    writer_.reset();
    write_waiting();
}

void Log::add(LogLevel level, std::string_view event, std::initializer_list<LogField> fields) {
    std::string line = line_of(format_, level, event, fields);
    const std::lock_guard lock(mutex_);
    if (waiting_.size() < max_waiting_lines) {
        waiting_.push_back(std::move(line));
    } else {
        ++dropped_;
    }
    writer_->wake();
}

void Log::write_waiting() {
    std::unique_lock lock(mutex_);
    const std::vector<std::string> lines = std::exchange(waiting_, {});
    const std::int64_t dropped = std::exchange(dropped_, 0);
    lock.unlock();
    for (const std::string& line : lines) write_(line);
    if (dropped > 0)
        write_(line_of(format_, LogLevel::warning, "log_overflowed", {{"lines", dropped}}));
}

}  // namespace ft::fleet
