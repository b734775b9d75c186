#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/replay/binding.hpp"
#include "data/replay/schema.hpp"

namespace ft::detail::replay {

/// Which part of a game plays each part of a replay's schema, by name. A pointer is null where the
/// game has none.
struct Cast {
    struct Field {
        const FieldLayout* layout;
        Binding binding;
    };
    struct Class {
        const ClassLayout* layout = nullptr;
        std::vector<Field> fields;
        std::uint32_t always_present = 0;  ///< Components that have become optional since.
    };
    struct Message {
        const MessageLayout* layout;
        bool event;
        Binding binding;
    };
    struct Level {
        std::optional<std::uint32_t> index;
        std::vector<std::optional<std::uint32_t>> ordinals;  ///< For each placed actor.
    };

    /// Both must outlive it.
    Cast(const Schema& schema, const Catalog& catalog);

    std::vector<Class> classes;
    std::vector<Message> messages;
    std::vector<Level> levels;
    std::vector<std::string> differences;
};

}  // namespace ft::detail::replay
