#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <span>

#include "foretick/world/actor.hpp"

namespace ft::detail {

struct WorldState;

template <class... Components>
inline constexpr std::array<TypeKey, sizeof...(Components)> type_keys{type_key<Components>()...};

/// The actors that have certain components. Spawning and destroying while looping is safe.
class ActorRange {
public:
    enum class Scope : std::uint8_t { all, simulated, drawn };

    class Iterator {
    public:
        using iterator_category = std::forward_iterator_tag;
        using value_type = Actor;
        using difference_type = std::ptrdiff_t;
        using pointer = const Actor*;
        using reference = Actor;

        Actor operator*() const;
        Iterator& operator++();
        Iterator operator++(int) {
            const Iterator before = *this;
            ++*this;
            return before;
        }
        friend bool operator==(const Iterator& a, const Iterator& b) { return a.at_ == b.at_; }

    private:
        friend class ActorRange;
        void skip_others();

        WorldState* world_ = nullptr;
        std::span<const TypeKey> types_;
        Scope scope_ = Scope::all;
        std::size_t at_ = 0;
        std::size_t end_ = 0;
    };

    ActorRange(WorldState& world, std::span<const TypeKey> types, Scope scope);

    [[nodiscard]] Iterator begin() const { return first_; }
    [[nodiscard]] Iterator end() const;
    [[nodiscard]] bool empty() const { return begin() == end(); }
    [[nodiscard]] std::size_t count() const;

    /// The first, or an empty handle.
    [[nodiscard]] Actor first() const { return empty() ? Actor{} : *first_; }

private:
    Iterator first_;
};

}  // namespace ft::detail
