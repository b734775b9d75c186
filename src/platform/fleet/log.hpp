#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "foretick/platform/fleet.hpp"
#include "platform/fleet/repeater.hpp"

namespace ft::fleet {

/// Lines from any thread. A thread of its own writes them, so that a full pipe holds up no tick.
class Log {
public:
    Log(LogFormat format, std::function<void(std::string_view)> write);
    /// Writes what is left.
    ~Log();

    void add(LogLevel level, std::string_view event, std::initializer_list<LogField> fields = {});

private:
    void write_waiting();

    LogFormat format_;
    std::function<void(std::string_view)> write_;
    std::mutex mutex_;
    std::vector<std::string> waiting_;
    std::int64_t dropped_ = 0;
    std::optional<Repeater> writer_;
};

/// A trouble that may last. It is logged when it starts or changes, and not on every attempt.
class Trouble {
public:
    Trouble(Log& log, std::string_view event) : log_(log), event_(event) {}

    void report(const std::string& cause) {
        if (cause != cause_) log_.add(LogLevel::warning, event_, {{"cause", cause}});
        cause_ = cause;
    }
    void clear() { cause_.clear(); }

private:
    Log& log_;
    std::string_view event_;
    std::string cause_;
};

}  // namespace ft::fleet
