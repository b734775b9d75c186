#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <span>

#include "foretick/core/detail/format.hpp"

namespace ft::detail {

/// One C++ object within a `Value`.
struct ValuePart {
    ValueType type;
    std::size_t offset = 0;
};

/// Owns objects whose types are known only at run time: a message, or an actor's components.
class Value {
public:
    Value() = default;

    /// Default-constructs the parts, which must be in order and outlive the value.
    explicit Value(std::span<const ValuePart> parts);
    explicit Value(const ValuePart& only) : Value(std::span(&only, 1)) {}

    Value(const Value& other) { *this = other; }
    Value(Value&& other) noexcept { *this = std::move(other); }
    /// Keeps its address if both have the same parts.
    Value& operator=(const Value& other);
    Value& operator=(Value&& other) noexcept;
    ~Value() { reset(); }

    void reset();
    explicit operator bool() const { return bytes_ != nullptr; }
    [[nodiscard]] void* at(std::size_t offset = 0) { return bytes_ + offset; }
    [[nodiscard]] const void* at(std::size_t offset = 0) const { return bytes_ + offset; }

private:
    [[nodiscard]] std::align_val_t alignment() const;

    std::byte* bytes_ = nullptr;
    std::span<const ValuePart> parts_;
};

}  // namespace ft::detail
