#pragma once

#include <functional>
#include <string>
#include <vector>

#include "data/replay/cursor.hpp"
#include "foretick/core/ids.hpp"

namespace ft::detail::replay {

/// Turns an id in a replay into that of the same actor in the world that plays it.
using Translate = std::function<ActorId(ActorId)>;

/// How a recorded value goes into a game's, whose format may have changed since. Members are
/// matched by name, and numbers are converted to their new range and step.
class Binding {
public:
    /// `to` is null if the game has no such value. Each part that has no place there adds a line to
    /// `differences`, under its `path`. Both formats must outlive the binding.
    Binding(const Format& from, const Format* to, const std::string& path,
            std::vector<std::string>& differences);

    /// Whether the game has a place for the value.
    explicit operator bool() const { return to_ != nullptr; }

    /// Members that the replay lacks stay as they are. If `in` fails, the value is valid but
    /// meaningless.
    void read(Cursor& in, void* value, const Translate& translate) const;

private:
    void read_number(Cursor& in, void* value, const Translate& translate) const;
    void read_items(Cursor& in, void* value, const Translate& translate) const;

    const Format* from_;
    const Format* to_;
    std::vector<Binding> parts_;
};

/// Adds a line, unless there are many already.
void add_difference(std::vector<std::string>& differences, const std::string& path,
                    std::string_view what = "is not in this game");

}  // namespace ft::detail::replay
