#include "abilities/archive.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace ft::detail::abilities {
namespace {

constexpr unsigned whole_order = 4;
constexpr unsigned tick_order = 14;

}  // namespace

/// Most numbers in rules are small and whole.
void Writer::put(double number) {
    constexpr double largest_whole = 1 << 20;
    if (out_.write_flag(std::abs(number) < largest_whole && number == std::trunc(number)))
        return out_.write_signed(static_cast<std::int64_t>(number), whole_order);
    const bool fits_float = std::abs(number) <= std::numeric_limits<float>::max() &&
                            static_cast<double>(static_cast<float>(number)) == number;
    if (out_.write_flag(fits_float))
        return out_.write(std::bit_cast<std::uint32_t>(static_cast<float>(number)), 32);
    const auto bits = std::bit_cast<std::uint64_t>(number);
    out_.write(bits >> 32, 32);
    out_.write(bits & 0xffffffff, 32);
}

void Reader::take(double& number) {
    if (in_.read_flag()) {
        number = static_cast<double>(in_.read_signed(whole_order));
    } else if (in_.read_flag()) {
        number = std::bit_cast<float>(static_cast<std::uint32_t>(in_.read(32)));
    } else {
        const std::uint64_t high = in_.read(32);
        number = std::bit_cast<double>(high << 32 | in_.read(32));
    }
}

void Writer::put(Tick tick) {
    if (out_.write_flag(tick != no_tick)) out_.write_signed(tick.number, tick_order);
}

void Reader::take(Tick& tick) {
    tick = in_.read_flag() ? Tick{in_.read_signed(tick_order)} : no_tick;
    if (tick <= no_tick && tick.number >= -no_tick.number) return;
    tick = no_tick;
    in_.fail();
}

void Writer::put_run(const void* data, std::size_t size) {
    out_.write_number(size);
    out_.write_bytes({static_cast<const std::uint8_t*>(data), size});
}

void Reader::take(std::vector<std::uint8_t>& bytes) {
    bytes.resize(in_.read_below(in_.bits_left() / 8 + 1));
    in_.read_bytes(bytes);
}

void Reader::take(std::string& text) {
    text.resize(in_.read_below(in_.bits_left() / 8 + 1));
    in_.read_bytes({reinterpret_cast<std::uint8_t*>(text.data()), text.size()});
}

}  // namespace ft::detail::abilities
