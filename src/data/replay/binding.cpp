#include "data/replay/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "core/fitting.hpp"
#include "core/scalar.hpp"
#include "data/replay/values.hpp"

namespace ft::detail::replay {
namespace {

constexpr std::size_t max_differences = 1000;

bool is_plain_real(const Quantiser& number) {
    return is_real(number.scalar) && number.kind != Quantiser::Kind::rotation;
}

bool converts(const Format& from, const Format& to) {
    if (from.kind != to.kind || from.codec != to.codec) return false;
    if (from.kind != Format::Kind::number || from.number.kind == to.number.kind) return true;
    return is_plain_real(to.number) &&
           (is_plain_real(from.number) || from.number.kind == Quantiser::Kind::integer);
}

bool same_lanes(const Quantiser& a, const Quantiser& b) {
    return a.kind == b.kind && a.scalar == b.scalar && a.low == b.low && a.top == b.top &&
           a.step == b.step;
}

/// Each type is clamped to the other's, and then `to` clamps to its own range.
void convert_integer(Scalar from, const void* source, Scalar to, void* value) {
    const Quantiser whole = exact_quantiser(to);
    const std::uint64_t bits = load_integer(from, source);
    const auto as_signed = static_cast<std::int64_t>(bits);
    store_integer(to, value,
                  is_signed(from) && as_signed < 0
                      ? static_cast<std::uint64_t>(std::max(as_signed, whole.low))
                      : std::min(bits, whole.top + static_cast<std::uint64_t>(whole.low)));
}

double as_real(Scalar scalar, const void* source) {
    if (is_real(scalar)) return load_real(scalar, source);
    const std::uint64_t bits = load_integer(scalar, source);
    return is_signed(scalar) ? static_cast<double>(static_cast<std::int64_t>(bits))
                             : static_cast<double>(bits);
}

void convert(const Quantiser& from, const void* source, const Quantiser& to, void* value) {
    if (!is_real(to.scalar)) return convert_integer(from.scalar, source, to.scalar, value);
    const double largest = to.scalar == Scalar::f32 ? std::numeric_limits<float>::max()
                                                    : std::numeric_limits<double>::max();
    for (std::size_t i = 0; i < (to.kind == Quantiser::Kind::rotation ? 4 : 1); ++i) {
        const double real = as_real(from.scalar, offset_by(source, from.parts[i]));
        store_real(to.scalar, offset_by(value, to.parts[i]), std::clamp(real, -largest, largest));
    }
}

}  // namespace

void add_difference(std::vector<std::string>& differences, const std::string& path,
                    std::string_view what) {
    if (differences.size() < max_differences)
        differences.push_back(fmt::format("{} {}", path, what));
}

Binding::Binding(const Format& from, const Format* to, const std::string& path,
                 std::vector<std::string>& differences)
    : from_(&from), to_(to != nullptr && converts(from, *to) ? to : nullptr) {
    if (to == nullptr) add_difference(differences, path);
    if (to != to_) add_difference(differences, path, "has another type in this game");
    if (to_ == nullptr) return;
    for (const Format& part : from.parts) {
        if (from.kind != Format::Kind::record) {
            parts_.emplace_back(part, &to->parts.front(), path + "[]", differences);
            continue;
        }
        const auto member = std::ranges::find(to->parts, part.name, &Format::name);
        parts_.emplace_back(part, member != to->parts.end() ? &*member : nullptr,
                            fmt::format("{}.{}", path, part.name), differences);
    }
    if (from.kind != Format::Kind::record && !parts_.empty() && !parts_.front()) to_ = nullptr;
}

void Binding::read(Cursor& in, void* value, const Translate& translate) const {
    if (to_ == nullptr) return skip_value(*from_, in);
    switch (to_->kind) {
        case Format::Kind::number: read_number(in, value, translate); break;
        case Format::Kind::record:
            for (const Binding& part : parts_)
                part.read(in, part ? offset_by(value, part.to_->offset) : nullptr, translate);
            break;
        case Format::Kind::text:
        case Format::Kind::blob: {
            const Bytes bytes = fitting_bytes(*to_, in.bytes());
            std::ranges::copy(
                bytes, static_cast<std::uint8_t*>(to_->container.resize(value, bytes.size())));
            break;
        }
        case Format::Kind::list:
        case Format::Kind::optional:
        case Format::Kind::keyed: read_items(in, value, translate); break;
        case Format::Kind::custom: {
            BitReader coded(in.bytes());
            to_->read(value, coded);
            if (!coded.ok()) in.fail();
        }
    }
}

void Binding::read_number(Cursor& in, void* value, const Translate& translate) const {
    Number number(from_->number, in);
    if (!same_lanes(from_->number, to_->number)) {
        convert(from_->number, number.memory.data(), to_->number, value);
        quantise(to_->number, value, number.lanes.data());
    }
    restore(to_->number, value, number.lanes.data());
    if (to_->number.kind == Quantiser::Kind::actor) store(value, translate(load<ActorId>(value)));
}

void Binding::read_items(Cursor& in, void* value, const Translate& translate) const {
    to_->container.clear(value);
    for (std::size_t count = 0; const std::optional<Item> item = next_item(in); ++count) {
        if (count >= to_->limit) continue;
        Cursor one(item->value);
        parts_.front().read(one, to_->container.add(value, item->key), translate);
        if (!one.done()) in.fail();
    }
}

}  // namespace ft::detail::replay
