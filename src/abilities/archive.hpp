#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <vector>

#include "foretick/abilities/detail/state.hpp"

// One list of a struct's members, a function `members(archive, value)`, both writes and reads it.
// Every value travels exactly.

namespace ft::detail::abilities {

class Writer {
public:
    explicit Writer(BitWriter& out) : out_(out) {}

    void operator()(const auto&... values) { (put(values), ...); }

private:
    void put(bool flag) { out_.write_flag(flag); }
    void put(double number);
    void put(Tick tick);
    void put(const std::string& text) { put_run(text.data(), text.size()); }
    void put(const std::vector<std::uint8_t>& bytes) { put_run(bytes.data(), bytes.size()); }
    void put_run(const void* data, std::size_t size);

    template <class T>
    void put(const std::vector<T>& items) {
        out_.write_number(items.size());
        for (const T& item : items) put(item);
    }

    template <class T>
    void put(const T& value) {
        if constexpr (std::is_enum_v<T>) {
            put(static_cast<std::underlying_type_t<T>>(value));
        } else if constexpr (std::signed_integral<T>) {
            out_.write_signed(value, 1);
        } else if constexpr (std::unsigned_integral<T>) {
            out_.write_number(value, 2);
        } else if constexpr (requires { *value; }) {
            if (out_.write_flag(static_cast<bool>(value))) put(*value);
        } else {
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): writing changes nothing.
            members(*this, const_cast<T&>(value));
        }
    }

    BitWriter& out_;
};

class Reader {
public:
    explicit Reader(BitReader& in) : in_(in) {}

    void operator()(auto&... values) { (take(values), ...); }

private:
    static constexpr int max_depth = 64;

    void take(bool& flag) { flag = in_.read_flag(); }
    void take(double& number);
    void take(Tick& tick);
    void take(std::string& text);
    void take(std::vector<std::uint8_t>& bytes);

    template <class T>
    void take(std::vector<T>& items) {
        items.clear();
        if (++depth_ > max_depth) in_.fail();
        for (auto left = in_.read_number(); left > 0 && in_.ok(); --left)
            take(items.emplace_back());
        --depth_;
    }

    template <class T>
    void take(std::optional<T>& value) {
        value.reset();
        if (in_.read_flag()) take(value.emplace());
    }

    template <class T>
    void take(std::shared_ptr<const T>& shared) {
        const std::shared_ptr<T> value = in_.read_flag() ? std::make_shared<T>() : nullptr;
        if (value) take(*value);
        shared = value;
    }

    template <class T>
    void take(T& value) {
        if constexpr (std::is_enum_v<T>) {
            std::underlying_type_t<T> number{};
            take(number);
            value = static_cast<T>(number);
        } else if constexpr (std::signed_integral<T>) {
            narrow(in_.read_signed(1), value);
        } else if constexpr (std::unsigned_integral<T>) {
            narrow(in_.read_number(2), value);
        } else {
            members(*this, value);
        }
    }

    template <class T>
    void narrow(auto wide, T& value) {
        if (!std::in_range<T>(wide)) in_.fail();
        value = static_cast<T>(wide);
    }

    BitReader& in_;
    int depth_ = 0;
};

}  // namespace ft::detail::abilities
