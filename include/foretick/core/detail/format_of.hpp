#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include "foretick/core/detail/format.hpp"
#include "foretick/core/ids.hpp"
#include "foretick/core/time.hpp"

// Turns a C++ type and the way that it should travel into a run-time format.

namespace ft::detail {

template <class T>
concept HasXy = requires(T v) { v.x + v.y; };
template <class T>
concept HasZ = requires(T v) { v.z; };
template <class T>
concept HasW = requires(T v) { v.w; };
template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept IsArray = std::same_as<T, std::array<typename T::value_type, std::tuple_size<T>::value>>;
template <class T>
concept IsByteRun = sizeof(typename T::value_type) == 1 && requires(T v) { v.resize(0), v.data(); };
template <class Spec, class T>
concept DescribesWhole = std::same_as<typename Spec::Described, T>;

template <class T>
constexpr Scalar scalar_of() {
    if constexpr (std::is_enum_v<T>) {
        return scalar_of<std::underlying_type_t<T>>();
    } else if constexpr (std::same_as<T, bool>) {
        return Scalar::boolean;
    } else if constexpr (std::floating_point<T>) {
        static_assert(sizeof(T) <= 8, "use float or double");
        return sizeof(T) == 4 ? Scalar::f32 : Scalar::f64;
    } else {
        static_assert(std::integral<T>, "describe this type with ft::Struct or ft::Codec");
        return static_cast<Scalar>(1 + 2 * std::countr_zero(sizeof(T)) + std::is_unsigned_v<T>);
    }
}

template <class Whole, class Part>
std::size_t offset_in(const Whole& whole, const Part& part) {
    return static_cast<std::size_t>(reinterpret_cast<const char*>(&part) -
                                    reinterpret_cast<const char*>(&whole));
}

template <class T, class Member, class Owner>
std::size_t offset_of(Member Owner::* member) {
    const T sample{};
    return offset_in(sample, sample.*member);
}

template <class T>
void clear_container(void* self) {
    if constexpr (requires(T items) { items.clear(); }) {
        static_cast<T*>(self)->clear();  // It keeps its memory.
    } else {
        *static_cast<T*>(self) = T{};
    }
}

template <class T>
Container container_of() {
    Container ops;
    ops.clear = clear_container<T>;
    ops.size = [](const void* self) -> std::size_t {
        if constexpr (IsOptional<T>) {
            return static_cast<const T*>(self)->has_value() ? 1 : 0;
        } else {
            return static_cast<const T*>(self)->size();
        }
    };
    ops.each = [](const void* self, const Container::Visitor& visit) {
        const T& items = *static_cast<const T*>(self);
        if constexpr (IsOptional<T>) {
            if (items) visit(0, &*items);
        } else if constexpr (requires { typename T::mapped_type; }) {
            for (const auto& [key, item] : items) visit(static_cast<std::int64_t>(key), &item);
        } else {
            for (const auto& item : items) visit(0, &item);
        }
    };
    ops.add = [](void* self, [[maybe_unused]] std::int64_t key) -> void* {
        T& items = *static_cast<T*>(self);
        if constexpr (IsOptional<T>) {
            return &items.emplace();
        } else if constexpr (requires { typename T::mapped_type; }) {
            return &items[static_cast<typename T::key_type>(key)];
        } else {
            return &items.emplace_back();
        }
    };
    return ops;
}

template <class T>
Format bytes_format(std::size_t limit) {
    Container ops;
    ops.size = [](const void* self) { return static_cast<const T*>(self)->size(); };
    ops.data = [](const void* self) -> const void* { return static_cast<const T*>(self)->data(); };
    ops.resize = [](void* self, std::size_t size) -> void* {
        static_cast<T*>(self)->resize(size);
        return static_cast<T*>(self)->data();
    };
    const auto kind = std::same_as<T, std::string> ? Format::Kind::text : Format::Kind::blob;
    return container_format(kind, limit, ops);
}

template <class T, class Spec>
Format format_of(const Spec& spec);

template <class T, class Item>
Format format_with(const List<Item>& list) {
    static_assert(!std::same_as<typename T::value_type, bool>, "use a vector of std::uint8_t");
    return container_format(Format::Kind::list, list.max_items, container_of<T>(),
                            {format_of<typename T::value_type>(list.item)});
}

template <class T, class Item>
Format format_with(const Keyed<Item>& keyed) {
    return container_format(Format::Kind::keyed, keyed.max_items, container_of<T>(),
                            {format_of<typename T::mapped_type>(keyed.item)});
}

template <IsByteRun T>
Format format_with(MaxBytes max) {
    return bytes_format<T>(max.count);
}

template <HasW T>
Format format_with(Rotation rotation) {
    const T q{};
    return rotation_format(
        scalar_of<decltype(q.x)>(), rotation,
        {offset_in(q, q.x), offset_in(q, q.y), offset_in(q, q.z), offset_in(q, q.w)});
}

template <class T, class Spec>
    requires requires(Spec spec) { number_format(Scalar{}, spec); }
Format format_with(const Spec& spec) {
    if constexpr (HasXy<T>) {
        const T v{};
        const Format part = format_of<decltype(v.x)>(spec);
        Format vector;
        vector.parts = {member_format(part, "x", offset_in(v, v.x)),
                        member_format(part, "y", offset_in(v, v.y))};
        if constexpr (HasZ<T>) vector.parts.push_back(member_format(part, "z", offset_in(v, v.z)));
        if constexpr (HasW<T>) vector.parts.push_back(member_format(part, "w", offset_in(v, v.w)));
        return vector;
    } else if constexpr (std::same_as<T, Tick> || std::same_as<T, ActorId>) {
        static_assert(std::same_as<Spec, Exact>, "ticks and actor ids take no quantiser");
        return std::same_as<T, Tick> ? tick_format() : actor_format();
    } else {
        static_assert(!requires(T v) { v.size(); }, "give ft::MaxBytes, ft::List or ft::Keyed");
        return number_format(scalar_of<T>(), spec);
    }
}

template <class T>
Format codec_format(const Codec<T>& codec) {
    Format format;
    format.kind = Format::Kind::custom;
    format.codec = codec.name;
    format.size = sizeof(T);
    if (!codec.write || !codec.read) format.mistake = "a codec needs both write and read";
    format.write = [write = codec.write](const void* value, BitWriter& out) {
        write(*static_cast<const T*>(value), out);
    };
    format.read = [read = codec.read](void* value, BitReader& in) {
        read(*static_cast<T*>(value), in);
    };
    if (codec.show) {
        format.show = [show = codec.show](const void* value) {
            return show(*static_cast<const T*>(value));
        };
    }
    return format;
}

template <class T, class Spec>
Format format_of(const Spec& spec) {
    if constexpr (std::same_as<Spec, Codec<T>>) {
        return codec_format(spec);
    } else if constexpr (DescribesWhole<Spec, T>) {
        return spec.format();
    } else if constexpr (IsOptional<T>) {
        return container_format(Format::Kind::optional, 1, container_of<T>(),
                                {format_of<typename T::value_type>(spec)});
    } else if constexpr (IsArray<T>) {
        using Item = typename T::value_type;
        const Format item = format_of<Item>(spec);
        Format array;
        for (std::size_t i = 0; i < std::tuple_size_v<T>; ++i) {
            array.parts.push_back(member_format(item, std::to_string(i), i * sizeof(Item)));
        }
        return array;
    } else {
        return format_with<T>(spec);
    }
}

/// The format of one member of the struct `T`.
template <class T, class Member, class Owner, class Spec>
Format field_format(std::string name, Member Owner::* member, const Spec& spec) {
    return member_format(format_of<Member>(spec), std::move(name), offset_of<T>(member));
}

}  // namespace ft::detail
