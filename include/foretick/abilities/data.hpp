#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <glm/ext/vector_double3.hpp>

#include "foretick/core/struct.hpp"
#include "foretick/world/actor.hpp"

// The plain values that abilities, effects and cues carry.

namespace ft {

/// Name an active effect, a granted ability and a running one, within their actor. Each is the
/// same on client and server, and survives rollback.
enum class EffectHandle : std::uint32_t { none = 0 };
enum class GrantHandle : std::uint32_t { none = 0 };
enum class RunHandle : std::uint32_t { none = 0 };

/// What an effect or a grant came from, such as an item, numbered by the game.
enum class Source : std::uint64_t { none = 0 };

inline constexpr std::size_t max_user_data_bytes = 128;

/// A struct of yours, in the form in which it travels. Describe it in a function beside it:
///
///     void describe(ft::Struct<Crit>& crit) { crit.field("zone", &Crit::zone); }
///
/// One that is too large or wrongly described is reported where it is used, and dropped.
struct UserData {
    template <class T>
    [[nodiscard]] static UserData of(const T& value) {
        BitWriter out;
        if (coding<T>().type != broken) coding<T>().format.write(value, out);
        return {coding<T>().type, {out.bytes().begin(), out.bytes().end()}};
    }

    /// Nothing if it holds no `T`.
    template <class T>
    [[nodiscard]] std::optional<T> as() const {
        if (type != coding<T>().type || type == broken) return std::nullopt;
        T value{};
        BitReader in(bytes);
        coding<T>().format.read(value, in);
        return in.ok() ? std::optional(std::move(value)) : std::nullopt;
    }

    friend bool operator==(const UserData&, const UserData&) = default;

    static constexpr std::uint32_t broken = 1;  ///< The library's own.

    std::uint32_t type = 0;  ///< A hash of its layout, or zero for none.
    std::vector<std::uint8_t> bytes{};

private:
    template <class T>
    struct Coding {
        Coding() {
            describe(format);
            type = type_of(format.layout());
        }

        Struct<T> format;
        std::uint32_t type = 0;
    };

    template <class T>
    static const Coding<T>& coding() {
        static const Coding<T> coding;
        return coding;
    }

    static std::uint32_t type_of(const Result<std::string>& layout);
};

/// Where something struck, in world space, in a form that travels.
struct Hit {
    ActorId actor{};  ///< Empty for a wall.
    glm::dvec3 point{0};
    glm::dvec3 normal{0};

    friend bool operator==(const Hit&, const Hit&) = default;
};

/// The most that target data takes on the wire: 6 hits, 15 places or 60 actors at the least.
inline constexpr std::size_t max_target_bytes = 380;

/// What an ability is aimed at.
struct TargetData {
    std::vector<ActorId> actors{};
    std::vector<Hit> hits{};
    std::vector<glm::dvec3> places{};
    UserData data{};

    friend bool operator==(const TargetData&, const TargetData&) = default;
};

/// Target data with just this one target.
[[nodiscard]] inline TargetData at(Actor actor) { return {.actors = {actor.id()}}; }
[[nodiscard]] inline TargetData at(glm::dvec3 place) { return {.places = {place}}; }
[[nodiscard]] inline TargetData at(const Hit& hit) { return {.hits = {hit}}; }

/// What comes with an event, or with an activation.
struct Payload {
    double magnitude = 0;
    ActorId instigator{};
    TargetData target{};

    friend bool operator==(const Payload&, const Payload&) = default;
};

/// Where an effect came from.
struct EffectContext {
    ActorId instigator{};  ///< The actor whose abilities did it.
    ActorId cause{};       ///< What did it in the world: a weapon, an arrow.
    std::optional<Hit> hit{};
    UserData data{};
    Source source = Source::none;
};

/// What a cue carries.
struct CueData {
    double magnitude = 0;
    std::optional<glm::dvec3> place{};
    std::optional<glm::dvec3> normal{};
    ActorId instigator{};
    UserData data{};

    friend bool operator==(const CueData&, const CueData&) = default;
};

}  // namespace ft
