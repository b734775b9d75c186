#include "edits.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <memory>

#include "abilities/archive.hpp"
#include "data/replay/cursor.hpp"
#include "foretick/core/random.hpp"
#include "transport/byte_cursor.hpp"

namespace ft::fuzz {
namespace {

enum class Kind : std::uint8_t {
    nothing,
    overwrite,
    fill,
    insert,
    erase,
    repeat,
    cut,
    replace_varint,
    // The rest may begin at any bit, even in a format of whole bytes.
    flip,
    replace_number,
    widen_number,
    replace_real,
    count,
};

using Real = std::numeric_limits<double>;
constexpr std::array awkward_reals{0.0,
                                   -1.0,
                                   0.5,
                                   1e-300,
                                   1e9,
                                   0x1p31,
                                   -0x1p63,
                                   1e30,
                                   1e300,
                                   Real::max(),
                                   Real::lowest(),
                                   Real::infinity(),
                                   -Real::infinity(),
                                   Real::quiet_NaN()};

/// Moves bits from one stream to another.
class Splice {
public:
    Splice(const BitWriter& from, BitWriter& to)
        : in(from.bytes()), out(to), padding_(from.bytes().size() * 8 - from.bit_count()) {}

    [[nodiscard]] std::size_t left() const {
        return in.bits_left() - std::min(padding_, in.bits_left());
    }
    void copy(std::size_t count) {
        in_pieces(std::min(count, left()), [&](unsigned bits) { out.write(in.read(bits), bits); });
    }
    void skip(std::size_t count) {
        in_pieces(std::min(count, left()), [&](unsigned bits) { in.read(bits); });
    }
    /// The low half of `pattern`, as often as it takes.
    void put(std::uint64_t pattern, std::size_t count) {
        in_pieces(count, [&](unsigned bits) {
            out.write(pattern & ((std::uint64_t{1} << bits) - 1), bits);
        });
    }
    void replace(std::uint64_t pattern, std::size_t count) {
        put(pattern, std::min(count, left()));
        skip(count);
    }

    BitReader in;
    BitWriter& out;

private:
    static void in_pieces(std::size_t count, const auto& take) {
        constexpr std::size_t piece = 32;
        for (; count > 0; count -= std::min(count, piece))
            take(static_cast<unsigned>(std::min(count, piece)));
    }

    std::size_t padding_;
};

/// Headers come first and the newest members last, and between them there may be much padding.
std::size_t place_among(std::size_t bits, std::uint32_t position) {
    constexpr std::size_t head = 256;
    constexpr std::size_t tail = 768;
    const std::size_t offset = position / 4;
    if (bits == 0) return 0;
    if (position % 4 == 0) return offset % std::min(bits, head);
    if (position % 4 == 1) return bits - 1 - offset % std::min(bits, tail);
    return offset % bits;
}

/// Close to a power of two, which is where limits lie.
std::uint64_t awkward_number(std::uint64_t value) {
    const unsigned power = value % 256 % 65;
    return (power == 64 ? 0 : std::uint64_t{1} << power) + (value >> 8) % 4 - 2;
}

/// Makes an Exp-Golomb code of any order longer, so that what follows it still parses.
void widen(Splice& splice, std::size_t count, std::uint64_t value) {
    splice.put(0, count);
    bool was_short = true;
    while (splice.left() > 0 && !splice.out.write_flag(splice.in.read_flag())) was_short = false;
    splice.put(value % 2 == 0 ? value / 2 : ~std::uint64_t{0}, was_short ? count - 1 : count);
}

void replace_varint(Splice& splice, std::uint64_t value) {
    constexpr std::uint64_t more = 0x80;
    while (splice.in.read(8) >= more) {
    }
    Blob number;
    detail::replay::put_number(number, value);
    splice.out.write_bytes(number);
}

void perform(Kind kind, const Edit& edit, Splice& splice) {
    constexpr std::array<unsigned, 12> orders{0, 0, 1, 2, 2, 3, 4, 6, 7, 9, 14, 16};
    const std::size_t count = edit.whole_bytes ? 8 * (edit.size % 8 + 1) : edit.size % 64 + 1;
    const unsigned order = orders[edit.size % orders.size()];
    switch (kind) {
        case Kind::flip: return splice.replace(BitReader(splice.in).read(1) ^ 1, 1);
        case Kind::overwrite: return splice.replace(edit.value, (count - 1) % 16 + 1);
        case Kind::fill: return splice.replace(0 - edit.value % 2, count);
        case Kind::insert: return splice.put(edit.value, count);
        case Kind::erase: return splice.skip(count);
        case Kind::repeat:
            for (auto copies = edit.value % 64 + 1; copies > 0; --copies)
                Splice(splice).copy(count * (edit.size / 64 + 1));
            return;
        case Kind::cut: return splice.skip(splice.left());
        case Kind::replace_varint: return replace_varint(splice, awkward_number(edit.value));
        case Kind::replace_number:
            splice.in.read_number(order);
            return splice.out.write_number(awkward_number(edit.value), order);
        case Kind::widen_number: return widen(splice, count, edit.value);
        case Kind::replace_real: {
            double old = 0;
            detail::abilities::Reader{splice.in}(old);
            return detail::abilities::Writer{splice.out}(
                awkward_reals[edit.value % awkward_reals.size()]);
        }
        case Kind::nothing:
        case Kind::count: return;
    }
}

}  // namespace

void Edit::apply(BitWriter& bits) const {
    const auto how = static_cast<Kind>(kind % static_cast<unsigned>(Kind::count));
    const std::size_t at = place_among(bits.bit_count(), position);
    BitWriter edited;
    Splice splice(bits, edited);
    splice.copy(whole_bytes && how < Kind::flip ? at / 8 * 8 : at);
    perform(how, *this, splice);
    splice.copy(splice.left());
    bits = edited;
}

Blob Edit::applied_to(Bytes bytes) const {
    BitWriter bits;
    bits.write_bytes(bytes);
    apply(bits);
    return {bits.bytes().begin(), bits.bytes().end()};
}

Plot::Plot(Bytes input, Format format) {
    const int quarters_in_bytes = format == Format::bytes ? 3 : 1;
    transport::ByteReader in(input);
    const auto byte = [&] { return in.number<std::uint8_t>(); };
    variant = byte();
    while (in.rest().size() >= Edit::encoded_size) {
        Edit& edit = edits.emplace_back(Edit{byte(), byte(), byte(), byte(), byte()});
        edit.position = in.number<std::uint32_t>(3);
        edit.value = in.number<std::uint64_t>();
        edit.whole_bytes = edit.kind / 64 < quarters_in_bytes;
    }
}

std::vector<Blob> harmless_plots(unsigned variants) {
    constexpr std::size_t edits = 3;
    std::vector<Blob> plots;
    Random random;
    for (unsigned variant = 0; variant < variants; ++variant) {
        Blob& plot = plots.emplace_back(1 + edits * Edit::encoded_size);
        std::ranges::generate(plot, [&] { return static_cast<std::uint8_t>(random.next()); });
        plot[0] = static_cast<std::uint8_t>(variant);
        for (std::size_t at = 1; at < plot.size(); at += Edit::encoded_size)
            plot[at + offsetof(Edit, kind)] = static_cast<std::uint8_t>(Kind::nothing);
    }
    return plots;
}

Environment repeatable_environment(std::uint64_t seed) {
    return {[random = std::make_shared<Random>(seed)](std::span<std::uint8_t> bytes) {
                for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random->next());
            },
            [] { return std::uint64_t{1'800'000'000}; }};
}

}  // namespace ft::fuzz
