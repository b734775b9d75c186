// Sends one value through its quantiser and back.
#pragma once

#include <gtest/gtest.h>

#include "core/coding.hpp"
#include "foretick/core/detail/format_of.hpp"
#include "foretick/core/quantisers.hpp"

namespace ft::detail {

template <class T>
struct Trip {
    T value{};
    std::size_t bits = 0;
    bool fitted = false;
};

template <class T, class Spec = Exact>
Trip<T> travel(const T& value, const Spec& spec = {}, Precision precision = Precision::quantised) {
    const Format format = format_of<T>(spec);
    BitWriter out;
    Trip<T> trip{.fitted = !write_value(format, &value, out, precision)};
    trip.bits = out.bit_count();
    BitReader in(out.bytes());
    read_value(format, &trip.value, in, precision);
    EXPECT_TRUE(in.ok() && in.bits_left() < 8);
    return trip;
}

}  // namespace ft::detail
