#include "data/replay/values.hpp"

#include <algorithm>

#include "core/fitting.hpp"
#include "core/scalar.hpp"

namespace ft::detail::replay {
namespace {

// An item starts with one of these, or with its size plus the third.
constexpr std::uint64_t no_more_items = 0;
constexpr std::uint64_t item_removed = 1;
constexpr std::uint64_t first_item_size = 2;

std::optional<Item> first_item(Cursor& in) { return in.left() > 0 ? next_item(in) : std::nullopt; }

/// Calls `visit(a, b)` for each key that either run has, in order, with null where one lacks it.
void merge_items(Cursor& first, Cursor& second, const auto& visit) {
    std::optional<Item> a = first_item(first);
    std::optional<Item> b = next_item(second);
    while (a || b) {
        const bool from_a = a && (!b || a->key <= b->key);
        const bool from_b = b && (!a || b->key <= a->key);
        visit(from_a ? &*a : nullptr, from_b ? &*b : nullptr);
        if (from_a) a = next_item(first);
        if (!from_b) continue;
        const std::int64_t key = b->key;
        b = next_item(second);
        if (b && b->key <= key) return second.fail();
    }
}

}  // namespace

void put_item(Buffer& out, const Item& item) {
    put_number(out, item.removed ? item_removed : first_item_size + item.value.size());
    put_signed(out, item.key);
    append(out, item.value);
}

std::optional<Item> next_item(Cursor& in) {
    const std::uint64_t mark = in.number();
    if (mark == no_more_items) return std::nullopt;
    Item item{.key = in.signed_number(), .removed = mark == item_removed};
    if (!item.removed) item.value = in.take(mark - first_item_size);
    return in.ok() ? std::optional(item) : std::nullopt;
}

void write_item_patch(Bytes before, Bytes after, Buffer& out) {
    Cursor old_items(before);
    Cursor new_items(after);
    merge_items(old_items, new_items, [&](const Item* was, const Item* is) {
        if (is == nullptr) {
            put_item(out, {.key = was->key, .removed = true});
        } else if (was == nullptr || !std::ranges::equal(was->value, is->value)) {
            put_item(out, *is);
        }
    });
    put_number(out, no_more_items);
}

void apply_item_patch(Bytes before, Cursor& patch, Buffer& after) {
    Cursor old_items(before);
    merge_items(old_items, patch, [&](const Item* was, const Item* change) {
        const Item& item = change != nullptr ? *change : *was;
        if (!item.removed) put_item(after, item);
    });
    put_number(after, no_more_items);
}

Number::Number(const Quantiser& quantiser, Cursor& in) {
    for (Lane& lane : std::span(lanes).first(lane_count(quantiser))) lane = in.below();
    restore(quantiser, memory.data(), lanes.data());
}

void skip_value(const Format& format, Cursor& in) {
    switch (format.kind) {
        case Format::Kind::number:
            for (unsigned i = 0; i < lane_count(format.number); ++i) in.number();
            break;
        case Format::Kind::record:
            for (const Format& part : format.parts) skip_value(part, in);
            break;
        case Format::Kind::text:
        case Format::Kind::blob:
        case Format::Kind::custom: in.bytes(); break;
        case Format::Kind::list:
        case Format::Kind::optional:
        case Format::Kind::keyed:
            while (next_item(in)) continue;
    }
}

Bytes Encoder::encode(const Format& format, const void* value,
                      std::span<const std::int64_t> left_out) {
    out_.clear();
    put_value(format, value, left_out);
    return out_;
}

void Encoder::put_value(const Format& format, const void* value,
                        std::span<const std::int64_t> left_out) {
    switch (format.kind) {
        case Format::Kind::number: {
            std::array<Lane, max_lanes_per_number> lanes{};
            quantise(format.number, value, lanes.data());
            for (unsigned i = 0; i < lane_count(format.number); ++i) put_number(out_, lanes[i]);
            break;
        }
        case Format::Kind::record:
            for (const Format& part : format.parts)
                put_value(part, offset_by(value, part.offset), {});
            break;
        case Format::Kind::text:
        case Format::Kind::blob: put_run(format, value); break;
        case Format::Kind::list:
        case Format::Kind::optional:
        case Format::Kind::keyed: put_items(format, value, left_out); break;
        case Format::Kind::custom:
            coded_.clear();
            format.write(value, coded_);
            put_bytes(out_, coded_.bytes());
    }
}

void Encoder::put_run(const Format& format, const void* value) {
    const Bytes all(static_cast<const std::uint8_t*>(format.container.data(value)),
                    format.container.size(value));
    put_bytes(out_, fitting_bytes(format, all));
}

void Encoder::put_items(const Format& format, const void* value,
                        std::span<const std::int64_t> left_out) {
    const std::size_t first = sources_.size();
    format.container.each(
        value, [this](std::int64_t key, const void* item) { sources_.push_back({key, item}); });
    if (format.kind == Format::Kind::keyed)
        std::ranges::sort(std::span(sources_).subspan(first), {}, &Source::key);
    const std::size_t end = std::min(sources_.size(), first + format.limit);
    for (std::size_t i = first; i < end; ++i) {
        const Source source = sources_[i];
        if (std::ranges::binary_search(left_out, source.key)) continue;
        // Its size comes first, so it is drafted at the end.
        const std::size_t start = out_.size();
        put_value(format.parts.front(), source.value, {});
        item_.assign(out_.begin() + static_cast<std::ptrdiff_t>(start), out_.end());
        out_.resize(start);
        put_item(out_, {source.key, item_});
    }
    sources_.resize(first);
    put_number(out_, no_more_items);
}

}  // namespace ft::detail::replay
