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
#include "table/marks.h"

#define HWY_WANT_AVX3_DL
#define HWY_COMPILE_ALL_ATTAINABLE
#define HWY_BROKEN_EMU128 1
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "table/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace fanfold::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr uint64_t all_bits = ~uint64_t{0};
constexpr bool has_pdep = HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL;

// A bit for each of the 64 bytes at `text` that equals `byte`.
HWY_INLINE uint64_t match(const char* text, char byte) {
  uint64_t mask = 0;
#if HWY_TARGET == HWY_SCALAR
  // Highway's portable target has one lane, but a word holds eight.
  constexpr uint64_t ones = 0x0101010101010101;
  constexpr uint64_t low_bits = 0x7F * ones;
  HWY_UNROLL(8)
  for (size_t at = 0; at < 64; at += 8) {
    const uint64_t difference = load<uint64_t>(text + at) ^ static_cast<uint8_t>(byte) * ones;
    const uint64_t equal = ~(((difference & low_bits) + low_bits) | difference | low_bits);
    mask |= (equal * 0x0002040810204081) >> 56 << at;
  }
#else
  const hn::CappedTag<uint8_t, 64> bytes;
  constexpr size_t lanes = hn::MaxLanes(bytes);
  HWY_UNROLL(4)
  for (size_t at = 0; at < 64; at += lanes) {
    const auto equal =
        hn::Eq(hn::LoadU(bytes, reinterpret_cast<const uint8_t*>(text) + at), hn::Set(bytes, byte));
    uint64_t bits = 0;
    hn::StoreMaskBits(bytes, equal, reinterpret_cast<uint8_t*>(&bits));
    mask |= bits << at;
  }
#endif
  return mask;
}

// Each bit becomes the parity of the bits up to and with it.
HWY_INLINE uint64_t running_parity(uint64_t bits) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_NEON
  HWY_UNROLL(6)
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
#else
  const hn::Full128<uint64_t> pair;
  return hn::GetLane(hn::CLMulLower(hn::Set(pair, bits), hn::Set(pair, all_bits)));
#endif
}

HWY_INLINE int lowest_bit(uint64_t bits) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL
  return static_cast<int>(_tzcnt_u64(bits));
#else
  return __builtin_ctzll(bits | uint64_t{1} << 63);
#endif
}

HWY_NOINLINE bool only_spaces_before(std::string_view text, const Dialect& dialect, size_t offset) {
  while (offset > 0 && dialect.kind(text[offset - 1]) == Dialect::is_space) --offset;
  return offset == 0 || dialect.ends_cell(text[offset - 1]);
}

HWY_NOINLINE bool only_spaces_from(std::string_view text, const Dialect& dialect, size_t offset) {
  while (offset < text.size() && dialect.kind(text[offset]) == Dialect::is_space) ++offset;
  return offset >= text.size() || dialect.ends_cell(text[offset]);
}

// What one word hands to the next. It lives in registers, as all that touches it is inlined.
struct Scan {
  std::string_view text;
  const Dialect& dialect;
  char separator;
  char quote;
  uint64_t quotes_enabled;
  uint64_t* HWY_RESTRICT cell_ends;
  uint64_t* HWY_RESTRICT row_ends;
  int32_t* HWY_RESTRICT ranks;

  size_t word = 0;
  int32_t rank = 0;
  size_t line_ends = 0;
  uint64_t after_cr = 0;
  uint64_t after_edge = 1;
  uint64_t after_close = 0;
  uint64_t in_quotes = 0;  // all bits or none
  uint64_t doubled = 0;
  size_t malformed_at = 0;
};

// The bytes that are no part of the structure: those inside quotes, and all from a malformed cell on.
HWY_INLINE uint64_t hidden_bytes(Scan& scan, uint64_t quotes, uint64_t edges) {
  const uint64_t cell_starts = edges << 1 | scan.after_edge;
  uint64_t inside = running_parity(quotes) ^ scan.in_quotes;
  uint64_t unchecked = all_bits;
  for (;;) {
    const uint64_t closing = quotes & ~inside;
    const uint64_t after_close = closing << 1 | scan.after_close;
    const uint64_t odd_opening = quotes & inside & ~(cell_starts | after_close);
    const uint64_t suspects = (odd_opening | (after_close & ~(edges | quotes))) & unchecked;
    if (HWY_LIKELY(suspects == 0)) {
      scan.doubled |= after_close & quotes;
      scan.after_close = closing >> 63;
      scan.after_edge = edges >> 63;
      scan.in_quotes = static_cast<uint64_t>(static_cast<int64_t>(inside) >> 63);
      return inside;
    }
    const uint64_t suspect = suspects & -suspects;
    const size_t offset = scan.word * 64 + lowest_bit(suspect);
    unchecked = -suspect << 1;
    if ((suspect & quotes) == 0) {
      if (only_spaces_from(scan.text, scan.dialect, offset)) continue;
      scan.doubled |= after_close & quotes;
      scan.malformed_at = offset;
      return inside | -suspect;
    }
    if (!only_spaces_before(scan.text, scan.dialect, offset)) {
      quotes ^= suspect;
      inside ^= -suspect;
    }
  }
}

// Marks the `valid` bytes of the next word. Without `WithQuotes` it stops, and says so, at a word with a
// quote.
template <bool WithQuotes>
HWY_INLINE bool mark_word(Scan& scan, uint64_t valid) {
  const char* bytes = scan.text.data() + scan.word * 64;
  const uint64_t quotes = match(bytes, scan.quote) & scan.quotes_enabled & valid;
  if (!WithQuotes && HWY_UNLIKELY(quotes != 0)) return false;
  const uint64_t cr = match(bytes, '\r') & valid;
  const uint64_t lf = match(bytes, '\n') & valid;
  const uint64_t edges = (match(bytes, scan.separator) & valid) | cr | lf;
  const uint64_t visible = WithQuotes ? ~hidden_bytes(scan, quotes, edges) : all_bits;
  scan.line_ends += hwy::PopCount(cr | (lf & ~(cr << 1 | scan.after_cr)));
  scan.after_cr = cr >> 63;
  scan.cell_ends[scan.word] = edges & visible;
  scan.row_ends[scan.word] = (cr | lf) & visible;
  scan.ranks[scan.word++] = scan.rank;
  scan.rank += static_cast<int32_t>(hwy::PopCount(edges & visible));
  return !WithQuotes || scan.malformed_at == 0;
}

template <bool WithQuotes>
HWY_INLINE bool mark_rest(Scan& scan) {
  const size_t whole_words = scan.text.size() / 64;
  while (scan.word < whole_words) {
    if (!mark_word<WithQuotes>(scan, all_bits)) return false;
  }
  return mark_word<WithQuotes>(scan, ~(all_bits << scan.text.size() % 64));
}

void mark(std::string_view text, const Dialect& dialect, Marks& marks) {
  Scan scan{text,
            dialect,
            dialect.separator(),
            dialect.quote().value_or('"'),
            dialect.quote() ? all_bits : 0,
            marks.cell_ends,
            marks.row_ends,
            marks.ranks};
  marks.has_quotes = !mark_rest<false>(scan);
  if (marks.has_quotes) {
    if (scan.word > 0) scan.after_edge = scan.cell_ends[scan.word - 1] >> 63;
    if (!mark_rest<true>(scan)) marks.text_after_quote = scan.malformed_at;
  }
  marks.words = scan.word;
  marks.line_ends = scan.line_ends;
  marks.has_doubled_quotes = scan.doubled != 0;
}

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

template <int Step>
HWY_INLINE size_t list_bits_by(const uint64_t* mask, size_t from, size_t to, size_t wanted, int32_t* out) {
  size_t listed = 0;
  size_t word = from / 64;
  uint64_t bits = mask[word] & all_bits << from % 64;
  for (; word < to / 64 && listed < wanted; bits = mask[++word]) {
    const int count = static_cast<int>(hwy::PopCount(bits));
    list_word<Step>(bits, count, static_cast<int32_t>(word * 64), out + listed);
    listed += count;
  }
  if (listed >= wanted) return listed;
  bits &= ~(all_bits << to % 64);
  list_word<Step>(bits, static_cast<int>(hwy::PopCount(bits)), static_cast<int32_t>(word * 64), out + listed);
  return listed + hwy::PopCount(bits);
}

size_t list_bits(const uint64_t* mask, size_t from, size_t to, size_t wanted, float density, int32_t* out) {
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

// Where set bit number `index` is. Any answer will do if there is none.
template <bool WithPdep>
HWY_INLINE int nth_bit(uint64_t bits, unsigned index) {
#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3_DL
  if (WithPdep) return lowest_bit(_pdep_u64(uint64_t{1} << index % 64, bits));
#endif
  constexpr uint64_t ones = 0x0101010101010101;
  uint64_t counts = bits - (bits >> 1 & 0x55 * ones);
  counts = (counts & 0x33 * ones) + (counts >> 2 & 0x33 * ones);
  const uint64_t running = ((counts + (counts >> 4)) & 0x0F * ones) * ones;
  const unsigned byte = hwy::PopCount((((index % 64 * ones) | 0x80 * ones) - running) & 0x80 * ones) % 8 * 8;
  return static_cast<int>(byte + bits_in_byte[bits >> byte & 0xFF][(index - (running << 8 >> byte)) % 8]);
}

template <bool WithPdep>
void find_cell_ends(const Marks& marks, const BoundarySearch& search, int32_t cell) {
  const hn::CappedTag<int32_t, 16> counts;
  const int32_t* ranks = marks.ranks;
  const uint64_t* cell_ends = marks.cell_ends;
  int32_t* HWY_RESTRICT words = search.words;
  int32_t* HWY_RESTRICT out = search.out;
  const size_t stride = search.stride;
  for (const int32_t first_rank : search.first_ranks) {
    const int32_t rank = first_rank + cell;
    size_t word = *words;
    size_t passed = 0;
    do {
      passed = hn::CountTrue(counts, hn::Lt(hn::LoadU(counts, ranks + word + 1), hn::Set(counts, rank + 1)));
      word += passed;
    } while (passed == hn::Lanes(counts));
    *words++ = static_cast<int32_t>(word);
    *out = static_cast<int32_t>(word * 64) + nth_bit<WithPdep>(cell_ends[word], rank - ranks[word]);
    out += stride;
  }
}

void find_cell_ends_here(const Marks& marks, const BoundarySearch& search, int32_t cell) {
#if HWY_ARCH_X86
  // Before Zen 3, pdep takes hundreds of cycles.
  if (has_pdep && !__builtin_cpu_is("amdfam17h") && !__builtin_cpu_is("amdfam15h")) {
    return find_cell_ends<has_pdep>(marks, search, cell);
  }
#endif
  find_cell_ends<false>(marks, search, cell);
}

size_t find_any(std::string_view text, const char* four_bytes) {
  for (size_t at = 0; at < text.size(); at += 64) {
    uint64_t found = 0;
    HWY_UNROLL(4)
    for (int next = 0; next < 4; ++next) found |= match(text.data() + at, four_bytes[next]);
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
          find_cell_ends_here,
          find_any,
          replace_byte};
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
