#pragma once

#include <optional>
#include <string>
#include <vector>

#include "data/replay/cursor.hpp"
#include "world/catalog.hpp"

// What a replay says of its game. The formats have names and quantisers, but no place in memory.

namespace ft::detail::replay {

struct FieldSchema {
    std::string name;  ///< As `FieldLayout` has it.
    /// The field that tells whether this one's component is absent, which may be itself, or zero.
    std::uint32_t absence = 0;
    Format format;
    std::size_t lanes = 0;  ///< If it is made of numbers alone.
};

struct ClassSchema {
    std::string name;
    std::vector<FieldSchema> fields;
};

struct MessageSchema {
    bool event = false;  ///< Or else a remote function.
    Format format;
};

struct LevelSchema {
    std::string name;
    std::vector<std::string> placed;
};

struct Schema {
    std::string game;
    int tick_rate = 0;
    std::vector<ClassSchema> classes;
    std::vector<MessageSchema> messages;  ///< The remote functions, then the events.
    std::vector<LevelSchema> levels;
};

Buffer write_schema(const Catalog& catalog);
/// Nothing if it is impossible, or past a limit.
std::optional<Schema> read_schema(Bytes bytes);

/// What is known only once the first tick is recorded.
struct Opening {
    /// What a context sends on joining.
    struct Data {
        std::string context;
        Buffer bytes;
    };

    Tick first_tick;
    PlayerId player = PlayerId::none;
    std::vector<Data> data;

    [[nodiscard]] Buffer write() const;
    static std::optional<Opening> read(Bytes bytes);
};

}  // namespace ft::detail::replay
