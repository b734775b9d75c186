#include "core/coding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>
#include <utility>

#include "core/drafted.hpp"
#include "core/fitting.hpp"
#include "core/lanes.hpp"
#include "core/scalar.hpp"
#include "core/small_buffer.hpp"

namespace ft::detail {
namespace {

using Lanes = std::array<Lane, max_lanes_per_number>;

using ItemBytes = SmallBuffer<std::uint8_t, 512>;

struct ItemRef {
    std::int64_t key;
    const void* value;
};

/// A container's items, in the order of their keys if they have any.
struct ItemRefs : SmallBuffer<ItemRef, 128> {
    ItemRefs(const Format& format, const void* container)
        : SmallBuffer(format.container.size(container)) {
        ItemRef* next = items.data();
        format.container.each(
            container, [&next](std::int64_t key, const void* item) { *next++ = {key, item}; });
        if (format.kind == Format::Kind::keyed && !std::ranges::is_sorted(items, {}, &ItemRef::key))
            std::ranges::sort(items, {}, &ItemRef::key);
    }
};

/// Calls `visit(quantiser, offset)` for the one number or four that make up `number`, at full
/// width.
void each_exact_part(const Quantiser& number, const auto& visit) {
    if (number.kind == Quantiser::Kind::tick || number.kind == Quantiser::Kind::actor) {
        visit(number, 0);
        return;
    }
    const Quantiser exact = exact_quantiser(number.scalar);
    if (number.kind != Quantiser::Kind::rotation) {
        visit(exact, 0);
        return;
    }
    for (const std::uint8_t offset : number.parts) visit(exact, offset);
}

void each_part(const Quantiser& number, Precision precision, const auto& visit) {
    if (precision == Precision::exact) {
        each_exact_part(number, visit);
    } else {
        visit(number, 0);
    }
}

Bytes bytes_of(const Format& format, const void* value) {
    return {static_cast<const std::uint8_t*>(format.container.data(value)),
            format.container.size(value)};
}

/// The short way for most of a prediction group. False if it is anything else.
bool write_finite_real(const Quantiser& number, const void* value, BitWriter& out) {
    if (!is_real(number.scalar) || number.kind == Quantiser::Kind::rotation ||
        !std::isfinite(load_real(number.scalar, value)))
        return false;
    out.write(load<Lane>(value), lane_width);
    if (number.scalar == Scalar::f64)
        out.write(load<Lane>(offset_by(value, sizeof(Lane))), lane_width);
    return true;
}

class ValueWriter {
public:
    explicit ValueWriter(Precision precision) : precision_(precision) {}

    void write(const Format& format, const void* value, BitWriter& out) {
        switch (format.kind) {
            case Format::Kind::number: write_number(format, value, out); break;
            case Format::Kind::record:
                for (const Format& part : format.parts) {
                    const Misfit::Kind before = misfit_.kind;
                    write(part, offset_by(value, part.offset), out);
                    if (misfit_.kind != before) misfit_.name = part.name;
                }
                break;
            case Format::Kind::text:
            case Format::Kind::blob: write_bytes(format, value, out); break;
            case Format::Kind::list:
            case Format::Kind::optional:
            case Format::Kind::keyed: write_list(format, value, out); break;
            case Format::Kind::custom: format.write(value, out); break;
        }
    }

    [[nodiscard]] Misfit misfit() const { return misfit_; }

private:
    void note(Misfit::Kind kind) { misfit_.kind = std::max(misfit_.kind, kind); }

    std::size_t fitting_size(const Format& format, const void* value) {
        const std::size_t size = format.container.size(value);
        if (size > format.limit) note(Misfit::Kind::cut);
        return std::min(size, format.limit);
    }

    void write_number(const Format& format, const void* value, BitWriter& out) {
        if (precision_ == Precision::exact && write_finite_real(format.number, value, out)) return;
        each_part(format.number, precision_, [&](const Quantiser& number, std::size_t offset) {
            Lanes lanes{};
            if (!quantise(number, offset_by(value, offset), lanes.data()))
                note(Misfit::Kind::clamped);
            write_lanes(number, lanes.data(), out, Tick{});
        });
    }

    void write_bytes(const Format& format, const void* value, BitWriter& out) {
        const Bytes all = bytes_of(format, value);
        if (all.size() > format.limit) note(Misfit::Kind::cut);
        write_buffer(fitting_bytes(format, all), out);
    }

    void write_list(const Format& format, const void* value, BitWriter& out) {
        const std::size_t count = fitting_size(format, value);
        out.write_number(count);
        if (count == 0) return;
        const ItemRefs all(format, value);
        for (const ItemRef& item : all.items.first(count)) {
            format.kind == Format::Kind::keyed ? write_item(format.parts.front(), item, out)
                                               : write(format.parts.front(), item.value, out);
        }
    }

    void write_item(const Format& format, const ItemRef& item, BitWriter& out) {
        const Drafted draft(out, [&] { write(format, item.value, out); });
        out.write_signed(item.key, length_order);
        write_buffer(draft.items, out);
    }

    Precision precision_;
    Misfit misfit_;
};

void read_keyed(const Format& format, void* value, BitReader& in, Precision precision) {
    format.container.clear(value);
    std::optional<std::int64_t> last;
    for (std::size_t left = in.read_below(format.limit + 1); left > 0; --left) {
        const std::int64_t key = in.read_signed(length_order);
        const ItemBytes bytes(read_length(in, in.bits_left()));
        in.read_bytes(bytes.items);
        if (!in.ok() || std::exchange(last, key) >= key) return in.fail();
        BitReader one(bytes.items);
        read_value(format.parts.front(), format.container.add(value, key), one, precision);
        if (!one.ok()) in.fail();
    }
}

bool same_number(const Quantiser& number, const void* a, const void* b, double tolerance) {
    if (number.kind != Quantiser::Kind::rotation && std::memcmp(a, b, size_of(number.scalar)) == 0)
        return true;
    bool same = true;
    each_exact_part(number, [&](const Quantiser& part, std::size_t offset) {
        Lanes x{};
        Lanes y{};
        quantise(part, offset_by(a, offset), x.data());
        quantise(part, offset_by(b, offset), y.data());
        same &= x == y ||
                (is_real(part.scalar) && std::abs(load_real(part.scalar, x.data()) -
                                                  load_real(part.scalar, y.data())) <= tolerance);
    });
    return same;
}

bool same_items(const Format& format, const void* a, const void* b, double tolerance,
                BitWriter& scratch) {
    if (format.container.size(a) != format.container.size(b)) return false;
    const auto same = [&](const ItemRef& x, const ItemRef& y) {
        return x.key == y.key &&
               same_value(format.parts.front(), x.value, y.value, tolerance, scratch);
    };
    return std::ranges::equal(ItemRefs(format, a).items, ItemRefs(format, b).items, same);
}

}  // namespace

Misfit write_value(const Format& format, const void* value, BitWriter& out, Precision precision) {
    ValueWriter writer(precision);
    writer.write(format, value, out);
    return writer.misfit();
}

void read_value(const Format& format, void* value, BitReader& in, Precision precision) {
    switch (format.kind) {
        case Format::Kind::number:
            each_part(format.number, precision, [&](const Quantiser& number, std::size_t offset) {
                Lanes lanes{};
                read_lanes(number, lanes.data(), in, Tick{});
                restore(number, offset_by(value, offset), lanes.data());
            });
            break;
        case Format::Kind::record:
            for (const Format& part : format.parts) {
                read_value(part, offset_by(value, part.offset), in, precision);
            }
            break;
        case Format::Kind::text:
        case Format::Kind::blob: {
            const std::size_t size = read_length(in, format.limit);
            in.read_bytes({static_cast<std::uint8_t*>(format.container.resize(value, size)), size});
            break;
        }
        case Format::Kind::list:
        case Format::Kind::optional:
            format.container.clear(value);
            for (std::size_t left = in.read_below(format.limit + 1); left > 0 && in.ok(); --left) {
                read_value(format.parts.front(), format.container.add(value, 0), in, precision);
            }
            break;
        case Format::Kind::keyed: read_keyed(format, value, in, precision); break;
        case Format::Kind::custom: format.read(value, in); break;
    }
}

bool write_struct(const Format& format, const void* value, BitWriter& out) {
    return !write_value(format, value, out);
}

void read_struct(const Format& format, void* value, BitReader& in) {
    read_value(format, value, in);
}

bool same_value(const Format& format, const void* a, const void* b, double tolerance) {
    BitWriter scratch;
    return same_value(format, a, b, tolerance, scratch);
}

bool same_value(const Format& format, const void* a, const void* b, double tolerance,
                BitWriter& scratch) {
    if (format.kind == Format::Kind::number) return same_number(format.number, a, b, tolerance);
    if (format.kind == Format::Kind::record) {
        return std::ranges::all_of(format.parts, [&](const Format& part) {
            return same_value(part, offset_by(a, part.offset), offset_by(b, part.offset), tolerance,
                              scratch);
        });
    }
    if (!format.parts.empty()) return same_items(format, a, b, tolerance, scratch);
    // Objects that are alike in memory need not be written out to be compared.
    if (format.kind == Format::Kind::custom
            ? std::memcmp(a, b, format.size) == 0
            : std::ranges::equal(bytes_of(format, a), bytes_of(format, b)))
        return true;
    scratch.clear();
    const Drafted first(scratch, [&] { write_value(format, a, scratch, Precision::exact); });
    write_value(format, b, scratch, Precision::exact);
    return std::ranges::equal(first.items, scratch.bytes());
}

void copy_bits(BitReader& in, std::size_t count, BitWriter& out) {
    for (unsigned piece = 0; count != 0; count -= piece) {
        piece = static_cast<unsigned>(std::min<std::size_t>(count, max_bits_at_once));
        out.write(in.read(piece), piece);
    }
}

std::size_t read_length(BitReader& in, std::size_t limit) {
    return in.read_below(std::min(limit, in.bits_left() / 8) + 1, length_order);
}

void write_buffer(Bytes bytes, BitWriter& out) {
    out.write_number(bytes.size(), length_order);
    out.write_bytes(bytes);
}

void read_buffer(Buffer& bytes, BitReader& in) {
    bytes.resize(read_length(in, in.bits_left()));
    in.read_bytes(bytes);
}

void write_items(const std::vector<KeyedItem>& items, BitWriter& out) {
    out.write_number(items.size());
    for (const KeyedItem& item : items) {
        out.write_signed(item.key, length_order);
        write_buffer(item.bytes, out);
    }
}

std::vector<KeyedItem> read_items(BitReader& in, std::size_t limit) {
    std::vector<KeyedItem> items;
    for (std::size_t left = in.read_below(limit + 1); left > 0 && in.ok(); --left) {
        KeyedItem item{.key = in.read_signed(length_order)};
        read_buffer(item.bytes, in);
        if (!items.empty() && item.key <= items.back().key) in.fail();
        items.push_back(std::move(item));
    }
    return items;
}

}  // namespace ft::detail
