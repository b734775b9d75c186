#include "world/value.hpp"

#include <algorithm>
#include <utility>

namespace ft::detail {

Value::Value(std::span<const ValuePart> parts) : parts_(parts) {
    const std::size_t size = parts.back().offset + parts.back().type.size;
    bytes_ = static_cast<std::byte*>(::operator new(size, alignment()));
    for (const ValuePart& part : parts_) part.type.construct(at(part.offset));
}

Value& Value::operator=(const Value& other) {
    if (this == &other) return *this;
    if (parts_.data() != other.parts_.data()) *this = other ? Value(other.parts_) : Value();
    for (const ValuePart& part : parts_) part.type.assign(at(part.offset), other.at(part.offset));
    return *this;
}

Value& Value::operator=(Value&& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(parts_, other.parts_);
    return *this;
}

void Value::reset() {
    if (bytes_ == nullptr) return;
    for (const ValuePart& part : parts_) part.type.destroy(at(part.offset));
    ::operator delete(std::exchange(bytes_, nullptr), alignment());
    parts_ = {};
}

std::align_val_t Value::alignment() const {
    std::size_t most = alignof(std::max_align_t);
    for (const ValuePart& part : parts_) most = std::max(most, part.type.align);
    return std::align_val_t{most};
}

}  // namespace ft::detail
