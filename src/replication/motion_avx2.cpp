#include "replication/motion.hpp"

#if defined(__x86_64__) && defined(__GNUC__)

#include <immintrin.h>

#define FORETICK_VECTOR __attribute__((target("avx2,bmi,bmi2,popcnt")))

namespace ft::detail {
namespace {

constexpr std::uint64_t every_byte = 0x0101'0101'0101'0101;
constexpr unsigned most_entry_bits = code_bits + 8 * lanes_per_block;

FORETICK_VECTOR __m256i load_block(const Lane* lanes) {
    return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(lanes));
}

FORETICK_VECTOR __m256i wrap(__m256i difference, __m256i spare_bits) {
    return _mm256_srav_epi32(_mm256_sllv_epi32(difference, spare_bits), spare_bits);
}

/// Eight zigzag residuals, as `Guess` and `write_motion` compute them one by one.
FORETICK_VECTOR __m256i residuals(const Guess& guess, const Lane* lanes) {
    const __m256i spare_bits = load_block(guess.spare_bits);
    const __m256i newest = load_block(guess.newest);
    const __m256i step = wrap(_mm256_sub_epi32(newest, load_block(guess.older)), spare_bits);
    const __m256i times = _mm256_set1_epi32(extrapolation[guess.ages.newest][guess.ages.older]);
    const __m256i ahead = _mm256_srai_epi32(
        _mm256_add_epi32(_mm256_mullo_epi32(step, times), _mm256_set1_epi32(128)), 8);
    const __m256i miss =
        wrap(_mm256_sub_epi32(_mm256_sub_epi32(load_block(lanes), newest), ahead), spare_bits);
    return _mm256_xor_si256(_mm256_slli_epi32(miss, 1), _mm256_srai_epi32(miss, 31));
}

/// One byte for each residual. 255 stands for anything from there up.
FORETICK_VECTOR std::uint64_t narrow(__m256i wide) {
    const __m256i capped = _mm256_min_epu32(wide, _mm256_set1_epi32(255));
    const __m128i halves =
        _mm_packus_epi32(_mm256_castsi256_si128(capped), _mm256_extracti128_si256(capped, 1));
    return static_cast<std::uint64_t>(_mm_cvtsi128_si64(_mm_packus_epi16(halves, halves)));
}

/// For the bitwise or of an entry's residuals: the code, and above it the width.
constexpr auto code_and_width = [] {
    std::array<std::uint8_t, 255> table{};
    for (unsigned all = 0; all < table.size(); ++all) {
        const std::uint8_t code = code_for_width[std::bit_width(all)];
        table[all] = static_cast<std::uint8_t>(code | code_widths[code] << code_bits);
    }
    return table;
}();

FORETICK_VECTOR std::size_t write_run(std::span<const Ledger::Entry> entries,
                                      const MotionRows& rows, unsigned shift, std::size_t bit_limit,
                                      BitWriter& out) {
    if (bit_limit < most_entry_bits) return 0;
    BitWriter::Run run(out, bit_limit);
    std::size_t count = 0;
    for (const Ledger::Entry& entry : entries) {
        const std::optional<Baselines> ages = Ledger::baselines(entry, shift);
        if (entry.plain == MotionHistory::nowhere || !ages || entry.lanes > 255) break;
        if (run.bit_count() > bit_limit - most_entry_bits) break;

        const std::uint64_t hot_bytes = _pdep_u64(entry.lanes, every_byte);
        const std::uint64_t bytes =
            narrow(residuals(rows.guess(entry.plain, *ages), rows.by_age[0] + entry.plain)) &
            (hot_bytes * 255);
        std::uint64_t all = bytes | bytes >> 32;
        all |= all >> 16;
        all = (all | all >> 8) & 255;
        if (all == 255) break;

        const unsigned width = code_and_width[all] >> code_bits;
        const std::uint64_t kept = (hot_bytes << width) - hot_bytes;
        const auto bits = static_cast<unsigned>(_mm_popcnt_u64(kept)) + code_bits;
        if (bits > max_bits_at_once) break;
        run.write(_pext_u64(bytes, kept) << code_bits | (code_and_width[all] & escape_code), bits);
        ++count;
    }
    return count;
}

}  // namespace

MotionKernel vector_kernel() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? write_run : nullptr;
}

}  // namespace ft::detail

#else

ft::detail::MotionKernel ft::detail::vector_kernel() { return nullptr; }

#endif
