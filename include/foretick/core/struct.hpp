#pragma once

#include <string>
#include <utility>

#include "foretick/core/detail/format_of.hpp"
#include "foretick/core/quantisers.hpp"

namespace ft {

/// Describes a struct that is nested in a field, or is the item of a list. Members that it leaves
/// out do not travel.
template <class T>
class Struct {
public:
    using Described = T;  ///< The library's own, like `format`.

    template <class Member, class Owner, class Spec = Exact>
    Struct& field(std::string name, Member Owner::* member, const Spec& spec = {}) {
        format_.parts.push_back(detail::field_format<T>(std::move(name), member, spec));
        return *this;
    }

    /// For a `Codec` that carries such a struct. False if a value had to be clamped or cut.
    bool write(const T& value, BitWriter& out) const {
        return detail::write_struct(format_, &value, out);
    }
    void read(T& value, BitReader& in) const { detail::read_struct(format_, &value, in); }
    /// Text that is equal for structs that read each other's bytes, or else the first mistake.
    [[nodiscard]] Result<std::string> layout() const { return detail::struct_layout(format_); }

    [[nodiscard]] const detail::Format& format() const { return format_; }

private:
    detail::Format format_;
};

}  // namespace ft
