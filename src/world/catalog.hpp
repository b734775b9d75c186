#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "world/class_layout.hpp"

namespace ft::detail {

inline constexpr std::uint32_t max_input_lanes = 16;

struct MessageLayout {
    const MessageInfo* info = nullptr;
    std::uint32_t index = 0;
    ValuePart part;
    ConditionSet audience;     ///< Of a call from the server.
    std::vector<Leaf> leaves;  ///< Of an input.
    std::uint32_t lanes = 0;
    std::uint32_t press_lanes = 0;  ///< A bit for each.
    std::array<Lane, max_input_lanes> neutral{};
    Value defaults;

    [[nodiscard]] const Format& format() const { return info->format; }
    [[nodiscard]] const std::string& name() const { return info->format.name; }
};

using Messages = std::deque<MessageLayout>;

/// Null if there is no such message or handler.
const MessageLayout* find_message(const Messages& messages, TypeKey type);

template <class Function>
const std::function<Function>* find_handler(const std::vector<Handler<Function>>& handlers,
                                            TypeKey type) {
    for (const Handler<Function>& handler : handlers) {
        if (handler.type == type) return &handler.run;
    }
    return nullptr;
}

/// A game, checked and ready to run. Everything is numbered in the order of its name, so the order
/// of description does not matter; server-only classes come last.
struct Catalog {
    Description description;
    std::deque<ClassLayout> classes;
    std::size_t shared_classes = 0;
    Messages inputs;
    Messages commands;
    Messages rpcs;
    Messages events;
    Messages join_messages;
    std::vector<std::string> switches;
    Duration tick_length{};

    /// The error names the class and field of the first mistake.
    static Result<std::unique_ptr<const Catalog>> compile(Description description);

    [[nodiscard]] const GameOptions& options() const { return description.options; }
    [[nodiscard]] const ClassLayout* find_class(std::string_view name) const;
    [[nodiscard]] std::int64_t ticks(Duration duration) const;
};

}  // namespace ft::detail
