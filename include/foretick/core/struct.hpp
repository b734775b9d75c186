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
    using Described = T;

    template <class Member, class Owner, class Spec = Exact>
    Struct& field(std::string name, Member Owner::* member, const Spec& spec = {}) {
        format_.parts.push_back(detail::field_format<T>(std::move(name), member, spec));
        return *this;
    }

    [[nodiscard]] const detail::Format& format() const { return format_; }

private:
    detail::Format format_;
};

}  // namespace ft
