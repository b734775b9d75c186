#include "replication/motion.hpp"

#if defined(__x86_64__) && defined(__GNUC__)

#include <immintrin.h>

#define FORETICK_VECTOR __attribute__((target("avx2,bmi,bmi2,popcnt"))) inline

namespace ft::detail {
namespace {

using Entry = Ledger::Entry;
using Versions = Ledger::Versions;

constexpr std::uint64_t every_byte = 0x0101'0101'0101'0101;
constexpr std::size_t batch = 8;

/// What all entries with the same baselines are guessed from.
struct Rows {
    const Lane* now;
    const Lane* newest;
    const Lane* older;
    const Lane* spare_bits;
    __m256i times;
};

FORETICK_VECTOR __m256i each(int value) { return _mm256_set1_epi32(value); }

FORETICK_VECTOR Rows rows_for(const MotionRows& all, Baselines ages) {
    return {all.by_age[0], all.by_age[ages.newest], all.by_age[ages.older], all.spare_bits,
            each(extrapolation[ages.newest][ages.older])};
}

FORETICK_VECTOR __m256i load_halves(const void* low, const void* high) {
    return _mm256_loadu2_m128i(static_cast<const __m128i*>(high), static_cast<const __m128i*>(low));
}

FORETICK_VECTOR __m256i wrap(__m256i difference, __m256i spare_bits) {
    return _mm256_srav_epi32(_mm256_sllv_epi32(difference, spare_bits), spare_bits);
}

/// The residuals of two blocks, as `Guess` and `residual` compute them one by one. 255 stands for
/// anything from there up.
FORETICK_VECTOR __m256i residuals(const Rows& rows, std::size_t low, std::size_t high) {
    const __m256i spare_bits = load_halves(rows.spare_bits + low, rows.spare_bits + high);
    const __m256i newest = load_halves(rows.newest + low, rows.newest + high);
    const __m256i older = load_halves(rows.older + low, rows.older + high);
    const __m256i now = load_halves(rows.now + low, rows.now + high);
    const __m256i step = wrap(_mm256_sub_epi32(newest, older), spare_bits);
    const __m256i ahead =
        _mm256_srai_epi32(_mm256_add_epi32(_mm256_mullo_epi32(step, rows.times), each(128)), 8);
    const __m256i miss = wrap(_mm256_sub_epi32(_mm256_sub_epi32(now, newest), ahead), spare_bits);
    const __m256i zigzag =
        _mm256_xor_si256(_mm256_slli_epi32(miss, 1), _mm256_srai_epi32(miss, 31));
    return _mm256_min_epu32(zigzag, each(255));
}

/// Gives `function(n)` for each number, which must be below 16. `function(0)` must be 0.
template <auto function>
FORETICK_VECTOR __m256i look_up(__m256i numbers) {
    static constexpr auto table = [] {
        std::array<std::uint8_t, 16> results{};
        for (unsigned n = 0; n < results.size(); ++n)
            results[n] = static_cast<std::uint8_t>(function(n));
        return results;
    }();
    return _mm256_shuffle_epi8(load_halves(&table, &table), numbers);
}

constexpr unsigned code_for(unsigned all) { return code_for_width[std::bit_width(all)]; }
constexpr unsigned code_for_high(unsigned high) { return code_for(high << 4); }
constexpr unsigned width_for(unsigned code) { return code < escape_code ? code_widths[code] : 0; }

/// For any entry with up to two blocks.
FORETICK_VECTOR MotionCode code_alone(const Ledger& ledger, std::size_t rank,
                                      const MotionRows& all_rows, unsigned shift) {
    const Entry& entry = ledger.entries()[rank];
    const std::optional<Baselines> ages = Ledger::baselines(ledger.versions()[rank], shift);
    // The place of one that is not plain may since have become too short.
    if (!ages || entry.lanes > (entry.plain != 0 ? 255 : 15)) return {};
    const __m256i wide = residuals(rows_for(all_rows, *ages), entry.place,
                                   entry.place + (entry.lanes > 15 ? lanes_per_block : 0));
    const __m128i halves =
        _mm_packus_epi32(_mm256_castsi256_si128(wide), _mm256_extracti128_si256(wide, 1));
    const std::uint64_t hot_bytes = _pdep_u64(entry.lanes, every_byte);
    const std::uint64_t bytes =
        _mm_cvtsi128_si64(_mm_packus_epi16(halves, halves)) & (hot_bytes * 255);
    std::uint64_t all = bytes | bytes >> 32;
    all |= all >> 16;
    all = (all | all >> 8) & 255;
    if (all >= entry.limit) return {};

    const unsigned code = code_for(static_cast<unsigned>(all));
    const std::uint64_t kept = (hot_bytes << code_widths[code]) - hot_bytes;
    const auto size = static_cast<unsigned>(std::popcount(kept)) + code_bits;
    if (size > max_bits_at_once) return {};
    return {(_pext_u64(bytes, kept) << code_bits | code) << 8 |
            entry.plain << MotionCode::plain_bit | size};
}

/// For eight entries side by side, a byte for the residual of each of their first four lanes.
FORETICK_VECTOR __m256i residual_bytes(const Entry* entries, const Rows& rows) {
    return _mm256_packus_epi16(
        _mm256_packus_epi32(residuals(rows, entries[0].place, entries[4].place),
                            residuals(rows, entries[1].place, entries[5].place)),
        _mm256_packus_epi32(residuals(rows, entries[2].place, entries[6].place),
                            residuals(rows, entries[3].place, entries[7].place)));
}

/// Joins each entry's four bytes, taking from each as many bits as its byte of `widths` says.
FORETICK_VECTOR __m256i join(__m256i bytes, __m256i widths) {
    const __m256i low_width = widths & each(255);
    const __m256i low =
        (bytes & each(255)) | _mm256_sllv_epi32(_mm256_srli_epi32(bytes, 8) & each(255), low_width);
    const __m256i high =
        (_mm256_srli_epi32(bytes, 16) & each(255)) |
        _mm256_sllv_epi32(_mm256_srli_epi32(bytes, 24), _mm256_srli_epi32(widths, 16) & each(255));
    return low | _mm256_sllv_epi32(
                     high, _mm256_add_epi32(low_width, _mm256_srli_epi32(widths, 8) & each(255)));
}

/// Codes eight entries as if each had these rows and one block. Returns a bit for each that had
/// more.
FORETICK_VECTOR unsigned code_batch(const Entry* entries, const Rows& rows, MotionCode* out) {
    static_assert(sizeof(Entry) == 16 && offsetof(Entry, lanes) == 8 &&
                  offsetof(Entry, plain) == 14);
    const __m256i first = _mm256_unpackhi_epi32(load_halves(entries, entries + 4),
                                                load_halves(entries + 1, entries + 5));
    const __m256i second = _mm256_unpackhi_epi32(load_halves(entries + 2, entries + 6),
                                                 load_halves(entries + 3, entries + 7));
    const __m256i lanes = _mm256_unpacklo_epi64(first, second);
    const __m256i limit_and_plain = _mm256_unpackhi_epi64(first, second);
    const __m256i lane_bits = each(0x0804'0201);
    const __m256i hot =
        _mm256_cmpeq_epi8(_mm256_mullo_epi32(lanes, each(0x0101'0101)) & lane_bits, lane_bits);
    const __m256i bytes = residual_bytes(entries, rows) & hot;
    __m256i all = bytes | _mm256_srli_epi32(bytes, 16);
    all = (all | _mm256_srli_epi32(all, 8)) & each(255);

    const __m256i codes = _mm256_max_epu32(look_up<code_for>(all & each(15)),
                                           look_up<code_for_high>(_mm256_srli_epi32(all, 4)));
    const __m256i widths = _mm256_mullo_epi32(look_up<width_for>(codes), each(0x0101'0101)) & hot;
    const __m256i sizes = _mm256_add_epi32(
        _mm256_srli_epi32(_mm256_mullo_epi32(widths, each(0x0101'0101)), 24), each(code_bits));
    const __m256i plain =
        _mm256_slli_epi32(_mm256_srli_epi32(limit_and_plain, 16), MotionCode::plain_bit);
    const __m256i joined = join(bytes, widths);
    const __m256i fits = _mm256_cmpgt_epi32(limit_and_plain & each(0xffff), all);
    const __m256i low = fits & (sizes | plain | _mm256_slli_epi32(codes, 8) |
                                _mm256_slli_epi32(joined, 8 + code_bits));
    const __m256i high = fits & _mm256_srli_epi32(joined, 24 - code_bits);
    auto* const words = reinterpret_cast<__m128i*>(out);
    _mm256_storeu2_m128i(words + 2, words, _mm256_unpacklo_epi32(low, high));
    _mm256_storeu2_m128i(words + 3, words + 1, _mm256_unpackhi_epi32(low, high));
    return _mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpgt_epi32(_mm256_srli_epi32(lanes, 4), each(0))));
}

/// A bit for each of eight versions that differs from `usual` within `mask`.
FORETICK_VECTOR unsigned unusual(const Versions* versions, Versions usual, Versions mask) {
    const __m256i differences =
        (load_halves(versions, versions + 4) ^ each(static_cast<int>(usual))) &
        each(static_cast<int>(mask));
    return 255 ^ _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(differences, each(0))));
}

FORETICK_VECTOR void code_all(const Ledger& ledger, const MotionRows& all, unsigned shift,
                              MotionCode* codes) {
    const std::size_t count = ledger.entries().size();
    const Entry* const entries = ledger.entries().data();
    const Versions* const versions = ledger.versions().data();
    // Most entries have all the versions that any has, and only the three newest matter.
    const Versions usual =
        count < batch ? 0 : versions[0] | versions[count / 2] | versions[count - 1];
    const std::optional<Baselines> ages = Ledger::baselines(usual, shift);
    if (!ages) {
        for (std::size_t rank = 0; rank < count; ++rank)
            codes[rank] = code_alone(ledger, rank, all, shift);
        return;
    }
    const Versions mask = std::popcount(usual << shift) < 3
                              ? ~Versions{0}
                              : (Versions{2} << (ages->older - shift)) - 1;
    const Rows rows = rows_for(all, *ages);
    for (std::size_t next = 0; next < count; next += batch) {
        const std::size_t first = std::min(next, count - batch);  // The last batch overlaps.
        unsigned others = code_batch(entries + first, rows, codes + first) |
                          unusual(versions + first, usual, mask);
        for (; others != 0; others &= others - 1) {
            const std::size_t rank = first + std::countr_zero(others);
            codes[rank] = code_alone(ledger, rank, all, shift);
        }
    }
}

}  // namespace

MotionKernel vector_kernel() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? code_all : nullptr;
}

}  // namespace ft::detail

#else

ft::detail::MotionKernel ft::detail::vector_kernel() { return nullptr; }

#endif
