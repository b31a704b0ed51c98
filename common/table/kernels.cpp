// Highway includes this file once for each instruction set. Its own dispatch would need libhwy.so, which
// takes longer to load than a small file takes to read, so the choice is made at the bottom of this file.
#include "table/kernels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstdlib>

#include "base/error.h"
#include "base/number.h"
#include "table/marks.h"

#define HWY_WANT_AVX3_DL
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "table/kernels_marking.h"
#include "table/kernels_numbers.h"

HWY_BEFORE_NAMESPACE();
namespace fanfold::HWY_NAMESPACE {
namespace {

constexpr bool has_pdep = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL;

// Writes `Step` offsets at a time, wanted or not, since a branch for each would be mispredicted.
template <int Step>
HWY_INLINE void list_word(uint64_t bits, int count, int32_t base, int32_t* HWY_RESTRICT out) {
  int done = 0;
#if HWY_TARGET == HWY_AVX3_DL
  if constexpr (Step >= 16) {
    // Highway has no byte compress that stays in registers. The zeroing form waits for its last result on
    // Zen 4.
    const hn::Full512<int32_t> offsets;
    const auto places = hn::Iota(hn::Full512<uint8_t>(), 0).raw;
    auto packed = _mm512_mask_compress_epi8(places, bits, places);
    const auto write = [&](__m128i sixteen) HWY_ATTR {
      const hn::Vec512<int32_t> widened{_mm512_maskz_cvtepu8_epi32(0xFFFF, sixteen)};
      hn::StoreU(hn::Add(widened, hn::Set(offsets, base)), offsets, out + done);
      done += 16;
    };
    for (;;) {
      write(_mm512_maskz_extracti32x4_epi32(0xF, packed, 0));
      if (Step == 32) write(_mm512_maskz_extracti32x4_epi32(0xF, packed, 1));
      if (HWY_LIKELY(done >= count)) return;
      packed = _mm512_maskz_alignr_epi32(0xFFFF, packed, packed, Step / 4);
    }
  }
#endif
  do {
    HWY_UNROLL(12)
    for (int next = 0; next < Step; ++next) {
      int32_t offset = base + lowest_bit(bits);
      asm("" : "+r"(offset));  // or the compiler gathers them in a vector, which is slower
      out[done + next] = offset;
      bits &= bits - 1;
    }
    done += Step;
  } while (HWY_UNLIKELY(done < count));
}

// A bit for each of 64 words that is not 0.
HWY_INLINE uint64_t filled_words(const uint64_t* words) {
  uint64_t empty = 0;
  HWY_UNROLL(16)
  for (size_t at = 0; at < 64; at += word_lanes) {
    uint8_t lanes[8] = {};
    hn::StoreMaskBits(word_tag, hn::Eq(hn::LoadU(word_tag, words + at), hn::Zero(word_tag)), lanes);
    empty |= uint64_t{lanes[0]} << at;
  }
  return ~empty;
}

template <int Step, bool IsSparse = false>
HWY_INLINE size_t list_bits_by(const uint64_t* mask, size_t from, size_t to, size_t wanted, int32_t* out) {
  size_t listed = 0;
  size_t word = from / 64;
  uint64_t bits = mask[word] & all_bits << from % 64;
  const auto list = [&](uint64_t some, size_t of_word) HWY_ATTR {
    const int count = static_cast<int>(hwy::PopCount(some));
    list_word<Step>(some, count, static_cast<int32_t>(of_word * 64), out + listed);
    listed += count;
  };
  if constexpr (IsSparse && word_lanes > 2) {
    // Most words are empty, and these are passed over a vector at a time.
    for (; word + 64 < to / 64 && listed < wanted; bits = mask[++word]) {
      list(bits, word);
      for (uint64_t filled = filled_words(mask + word + 1); filled != 0 && listed < wanted;
           filled &= filled - 1)
        list(mask[word + 1 + lowest_bit(filled)], word + 1 + lowest_bit(filled));
      word += 64;
    }
  }
  for (; word < to / 64 && listed < wanted; bits = mask[++word]) {
    list(bits, word);
  }
  if (listed >= wanted) return listed;
  list(bits & ~(all_bits << to % 64), word);
  return listed;
}

size_t list_bits(const uint64_t* mask, size_t from, size_t to, size_t wanted, float density, int32_t* out) {
  if (density < .15F) return list_bits_by<1, true>(mask, from, to, wanted, out);
  if (density < .3F) return list_bits_by<1>(mask, from, to, wanted, out);
  if constexpr (HWY_TARGET == HWY_AVX3_DL) {
    return density < 13 ? list_bits_by<16>(mask, from, to, wanted, out)
                        : list_bits_by<32>(mask, from, to, wanted, out);
  } else {
    if (density < 1.5F) return list_bits_by<2>(mask, from, to, wanted, out);
    return density < 3.5F ? list_bits_by<4>(mask, from, to, wanted, out)
                          : list_bits_by<10>(mask, from, to, wanted, out);
  }
}

// For each byte, where its set bits are.
constexpr auto bits_in_byte = [] {
  std::array<std::array<uint8_t, 8>, 256> places{};
  for (unsigned byte = 0; byte < 256; ++byte) {
    for (unsigned bit = 0, found = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) places[byte][found++] = bit;
    }
  }
  return places;
}();

// Set bit number `index` alone, if there is one. Only where has_pdep.
HWY_INLINE uint64_t only_nth_bit([[maybe_unused]] uint64_t bits, [[maybe_unused]] unsigned index) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL
  return _pdep_u64(uint64_t{1} << index % 64, bits);
#else
  return 0;
#endif
}

// Where set bit number `index` is. Any answer will do if there is none.
template <bool WithPdep>
HWY_INLINE int nth_bit(uint64_t bits, unsigned index) {
  if (WithPdep) return lowest_bit(only_nth_bit(bits, index));
  constexpr uint64_t ones = 0x0101010101010101;
  uint64_t counts = bits - (bits >> 1 & 0x55 * ones);
  counts = (counts & 0x33 * ones) + (counts >> 2 & 0x33 * ones);
  const uint64_t running = ((counts + (counts >> 4)) & 0x0F * ones) * ones;
  const unsigned byte = hwy::PopCount((((index % 64 * ones) | 0x80 * ones) - running) & 0x80 * ones) % 8 * 8;
  return static_cast<int>(byte + bits_in_byte[bits >> byte & 0xFF][(index - (running << 8 >> byte)) % 8]);
}

// The offset of the cell end of that rank, which is in `word` or a later one.
template <bool WithPdep>
HWY_INLINE int32_t find_rank(const int32_t* ranks, const uint64_t* cell_ends, size_t word, int32_t rank) {
  const hn::CappedTag<int32_t, 16> counts;
  size_t passed = 0;
  do {
    passed = hn::CountTrue(counts, hn::Lt(hn::LoadU(counts, ranks + word + 1), hn::Set(counts, rank + 1)));
    word += passed;
  } while (passed == hn::Lanes(counts));
  return static_cast<int32_t>(word * 64) + nth_bit<WithPdep>(cell_ends[word], rank - ranks[word]);
}

template <bool WithPdep>
void find_boundaries(const Marks& marks, const BoundarySearch& search) {
  const int32_t* const ranks = marks.ranks;
  const uint64_t* const cell_ends = marks.cell_ends;
  const size_t stride = search.stride, last_offset = marks.words * 64 - 1;
  // So many rows' marks stay in the first cache from one boundary to the next.
  constexpr size_t rows_at_once = 48;
  // The cells that are likely to end within one load of the mask.
  const float cells_in_word = static_cast<float>(ranks[marks.words - 1]) / static_cast<float>(marks.words);
  const uint32_t near = std::min(static_cast<uint32_t>(cells_in_word / 3), WithPdep ? 56U : 1U);
  for (size_t first = 0; first < search.first_ranks.size(); first += rows_at_once) {
    const auto first_ranks =
        search.first_ranks.subspan(first, std::min(rows_at_once, search.first_ranks.size() - first));
    for (size_t slot = 1; slot < search.boundaries.size(); ++slot) {
      const auto cell = static_cast<int32_t>(search.boundaries[slot]) - 1;
      const uint32_t gap = search.boundaries[slot] - search.boundaries[slot - 1];
      const auto for_each_row = [&](auto is_near) HWY_ATTR {
        int32_t* out = search.grid + first * stride + slot;
        for (const int32_t first_rank : first_ranks) {
          const size_t from = std::min<size_t>(out[-1] + 1, last_offset);
          const uint64_t bits =
              load<uint64_t>(reinterpret_cast<const char*>(cell_ends) + from / 8) >> from % 8;
          const uint64_t found = !is_near ? 0 : WithPdep ? only_nth_bit(bits, gap - 1) : bits;
          *out = HWY_LIKELY(found != 0) ? static_cast<int32_t>(from) + lowest_bit(found)
                                        : find_rank<WithPdep>(ranks, cell_ends, from / 64, first_rank + cell);
          out += stride;
        }
      };
      gap <= near ? for_each_row(std::true_type()) : for_each_row(std::false_type());
    }
  }
}

void find_boundaries_here(const Marks& marks, const BoundarySearch& search) {
#if HWY_ARCH_X86
  // Before Zen 3, pdep takes hundreds of cycles.
  if (has_pdep && !__builtin_cpu_is("amdfam17h") && !__builtin_cpu_is("amdfam15h")) {
    return find_boundaries<has_pdep>(marks, search);
  }
#endif
  find_boundaries<false>(marks, search);
}

size_t find_any(std::string_view text, const char* four_bytes) {
  for (size_t at = 0; at < text.size(); at += 64) {
    const uint64_t found =
        match(text.data() + at, four_bytes[0], four_bytes[1], four_bytes[2], four_bytes[3]);
    if (found != 0) return std::min(text.size(), at + lowest_bit(found));
  }
  return text.size();
}

void replace_byte(std::span<char> text, char from, char to) {
  const hn::CappedTag<uint8_t, 64> bytes;
  for (size_t at = 0; at < text.size(); at += hn::Lanes(bytes)) {
    auto* place = reinterpret_cast<uint8_t*>(text.data()) + at;
    const auto old = hn::LoadU(bytes, place);
    hn::StoreU(hn::IfThenElse(hn::Eq(old, hn::Set(bytes, from)), hn::Set(bytes, to), old), bytes, place);
  }
}

constexpr Kernels named(std::string_view name) {
  constexpr bool compresses = HWY_TARGET == HWY_AVX3_DL;
  return {name,
          compresses ? .2F : 1.2F,
          has_pdep ? 5.F : 14.F,
          mark,
          list_bits,
          find_boundaries_here,
          find_any,
          replace_byte,
          parse_short_numbers};
}

}  // namespace
}  // namespace fanfold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace fanfold {
namespace {

std::atomic<const Kernels*> current;

const Kernels* choose_kernels() {
  const std::vector<const Kernels*> available = available_kernels();
  const char* wanted = std::getenv("FANFOLD_SIMD");
  if (wanted == nullptr || *wanted == '\0') return available[0];
  std::string names;
  for (const Kernels* candidate : available) {
    if (candidate->name == wanted) return candidate;
    names += fmt::format(" {}", candidate->name);
  }
  throw UsageError(fmt::format("FANFOLD_SIMD: this processor cannot run {}", excerpt(wanted)),
                   "it has:" + names);
}

}  // namespace

std::vector<const Kernels*> available_kernels() {
  std::vector<const Kernels*> available;
#if HWY_ARCH_X86
  static constexpr Kernels avx512 = N_AVX3_DL::named("avx512");
  static constexpr Kernels avx2 = N_AVX2::named("avx2");
  static constexpr Kernels sse4 = N_SSE4::named("sse4");
  const bool has_sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("pclmul");
  const bool has_avx2 = has_sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
  if (has_avx2 && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bitalg")) {
    available.push_back(&avx512);
  }
  if (has_avx2) available.push_back(&avx2);
  if (has_sse4) available.push_back(&sse4);
#endif
#if HWY_TARGETS & HWY_NEON
  static constexpr Kernels neon = N_NEON::named("neon");
  available.push_back(&neon);
#endif
#if HWY_TARGETS & HWY_SCALAR
  static constexpr Kernels portable = N_SCALAR::named("portable");
  available.push_back(&portable);
#endif
  return available;
}

const Kernels& kernels() {
  if (current.load(std::memory_order_relaxed) == nullptr) current = choose_kernels();
  return *current.load(std::memory_order_relaxed);
}

void force_kernels(const Kernels& chosen) { current = &chosen; }

}  // namespace fanfold
#endif
