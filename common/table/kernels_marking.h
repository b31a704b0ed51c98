// The scanner. It is a part of kernels.cpp, and so is read once for each instruction set.
#include "table/kernels_matching.h"
#include "table/marks.h"

HWY_BEFORE_NAMESPACE();
namespace fanfold::HWY_NAMESPACE {
namespace {

// Words side by side, one in each lane.
using WordTag = hn::CappedTag<uint64_t, 8>;
using WordVector = hn::Vec<WordTag>;
constexpr WordTag word_tag;
constexpr size_t word_lanes = hn::MaxLanes(word_tag);

HWY_INLINE bool any_bit(WordVector words) {
  return !hn::AllTrue(word_tag, hn::Eq(words, hn::Zero(word_tag)));
}

// Each bit becomes the parity of its word's bits up to and with it.
HWY_INLINE WordVector running_parity(WordVector bits) {
  HWY_UNROLL(6)
  for (int shift = 1; shift < 64; shift *= 2) bits = hn::Xor(bits, hn::ShiftLeftSame(bits, shift));
  return bits;
}

constexpr size_t chunk_words = 64;

// A bit for each byte of a chunk, and of the word before it.
class Masks {
 public:
  HWY_INLINE uint64_t& operator[](size_t word) { return words_[lead + word]; }
  HWY_INLINE uint64_t& before(size_t word) { return words_[lead + word - 1]; }
  HWY_INLINE WordVector load(size_t word) const { return hn::Load(word_tag, words_ + lead + word); }
  HWY_INLINE void store(size_t word, WordVector bits) { hn::Store(bits, word_tag, words_ + lead + word); }
  // For each byte, the bit of the byte before it.
  HWY_INLINE WordVector load_previous(size_t word) const {
    return hn::ShiftLeft<1>(load(word)) | hn::ShiftRight<63>(hn::LoadU(word_tag, words_ + lead + word - 1));
  }
  // Clears the rest of the vector that holds the last of `count` words.
  HWY_INLINE void clear_after(size_t count) {
    for (; count % word_lanes != 0; ++count) words_[lead + count] = 0;
  }

 private:
  static constexpr size_t lead = 8;  // keeps the chunk aligned

  alignas(64) uint64_t words_[lead + chunk_words];
};

HWY_NOINLINE bool only_spaces_before(std::string_view text, const Dialect& dialect, size_t offset) {
  while (offset > 0 && dialect.kind(text[offset - 1]) == Dialect::is_space) --offset;
  return offset == 0 || dialect.ends_cell(text[offset - 1]);
}

HWY_NOINLINE bool only_spaces_from(std::string_view text, const Dialect& dialect, size_t offset) {
  while (offset < text.size() && dialect.kind(text[offset]) == Dialect::is_space) ++offset;
  return offset >= text.size() || dialect.ends_cell(text[offset]);
}

// Marks text a chunk of words at a time. Each pass over a chunk keeps few values, and most take several words
// at once.
class Marker {
 public:
  Marker(std::string_view text, const Dialect& dialect, Marks& marks)
      : text_(text), dialect_(dialect), marks_(marks) {}

  void run() {
    marks_.line_ends = 0;
    marks_.has_quotes = marks_.has_doubled_quotes = false;
    const size_t words = text_.size() / 64 + 1;
    quotes_.before(0) = crs_.before(0) = 0;
    while (first_ + chunk_words < words && mark_unquoted_chunk<false>()) first_ += chunk_words;
    while (first_ + chunk_words < words && mark_unquoted_chunk<true>()) first_ += chunk_words;
    edges_.before(0) = first_ == 0 ? all_bits : marks_.cell_ends[first_ - 1];
    for (; first_ < words && !marks_.text_after_quote; first_ += count_) {
      count_ = std::min(chunk_words, words - first_);
      match_bytes();
      const bool has_quotes = combine_masks();
      marks_.has_quotes |= has_quotes;
      if (has_quotes || in_quotes_ != 0 || quotes_.before(0) >> 63 != 0) hide_quoted();
      count_bits();
      for (Masks* masks : {&quotes_, &crs_, &edges_}) masks->before(0) = masks->before(count_);
    }
    marks_.words = first_;
  }

 private:
  // Text without quotes takes one pass, and a quicker one without CRs. Returns whether this chunk is such.
  template <bool WithCrs>
  HWY_INLINE bool mark_unquoted_chunk() {
    const char* text = text_.data() + first_ * 64;
    const char separator = dialect_.separator(), quote = dialect_.quote().value_or('"');
    uint64_t *const cell_ends = marks_.cell_ends + first_, *const row_ends = marks_.row_ends + first_;
    int32_t* const ranks = marks_.ranks + first_;
    int32_t rank = rank_;
    size_t line_ends = 0;
    uint64_t last_crs = crs_.before(0);
    Equal unwanted = equal(text, quote);
    for (size_t word = 0; word < chunk_words; ++word, text += 64) {
      const uint64_t lfs = match(text, '\n'), crs = WithCrs ? match(text, '\r') : 0;
      const uint64_t edges = lfs | crs | match(text, separator);
      HWY_UNROLL(8)
      for (size_t at = 0; at < 64; at += piece_size) {
        const Equal quotes = equal(text + at, quote);
        unwanted = either(unwanted, WithCrs ? quotes : either(quotes, equal(text + at, '\r')));
      }
      cell_ends[word] = edges;
      row_ends[word] = lfs | crs;
      ranks[word] = rank;
      rank += static_cast<int32_t>(hwy::PopCount(edges));
      line_ends += hwy::PopCount(WithCrs ? crs | (lfs & ~(crs << 1 | last_crs >> 63)) : lfs);
      last_crs = crs;
    }
    if (bits_of(unwanted) != 0) return false;
    crs_.before(0) = last_crs;
    rank_ = rank;
    marks_.line_ends += line_ends;
    return true;
  }

  HWY_INLINE void match_bytes() {
    const char* text = text_.data() + first_ * 64;
    const char separator = dialect_.separator(), quote = dialect_.quote().value_or('"');
    const size_t count = count_;
    for (size_t word = 0; word < count; ++word, text += 64) {
      const uint64_t lfs = match(text, '\n'), separators = match(text, separator);
      const uint64_t quotes = match(text, quote), crs = match(text, '\r');
      lines_[word] = lfs;
      edges_[word] = separators;
      quotes_[word] = quotes;
      crs_[word] = crs;
    }
    if (!dialect_.quote()) std::fill_n(&quotes_[0], count, 0);
    if (first_ + count <= text_.size() / 64) return;
    for (Masks* masks : {&quotes_, &crs_, &lines_, &edges_}) {
      masks->before(count) &= ~(all_bits << text_.size() % 64);
      masks->clear_after(count);
    }
  }

  // Marks the chunk as if it had no quotes, and returns whether it has.
  HWY_INLINE bool combine_masks() {
    uint64_t *const cell_ends = marks_.cell_ends + first_, *const row_ends = marks_.row_ends + first_;
    WordVector quotes = hn::Zero(word_tag);
    for (size_t word = 0, count = count_; word < count; word += word_lanes) {
      const WordVector crs = crs_.load(word), lfs = lines_.load(word);
      const WordVector ends = hn::Or(crs, lfs), edges = hn::Or(ends, edges_.load(word));
      lines_.store(word, hn::Or(crs, hn::AndNot(crs_.load_previous(word), lfs)));
      edges_.store(word, edges);
      hn::StoreU(edges, word_tag, cell_ends + word);
      hn::StoreU(ends, word_tag, row_ends + word);
      quotes = hn::Or(quotes, quotes_.load(word));
    }
    return any_bit(quotes);
  }

  HWY_INLINE void hide_quoted() {
    for (size_t word = 0, count = count_; word < count; word += word_lanes) {
      parities_.store(word, running_parity(quotes_.load(word)));
    }
    if (!pair_quotes()) sort_out_quotes();
    uint64_t *const cell_ends = marks_.cell_ends + first_, *const row_ends = marks_.row_ends + first_;
    for (size_t word = 0, count = count_; word < count; word += word_lanes) {
      const WordVector hidden = hidden_.load(word);
      hn::StoreU(hn::AndNot(hidden, hn::LoadU(word_tag, cell_ends + word)), word_tag, cell_ends + word);
      hn::StoreU(hn::AndNot(hidden, hn::LoadU(word_tag, row_ends + word)), word_tag, row_ends + word);
    }
  }

  // The quotes that open within a cell, and the bytes that follow a closing quote within one.
  template <class Bits>
  static HWY_INLINE Bits suspects_among(Bits quotes, Bits inside, Bits edges, Bits cell_starts,
                                        Bits after_close) {
    return (quotes & inside & invert(cell_starts | after_close)) | (after_close & invert(edges | quotes));
  }
  static HWY_INLINE uint64_t invert(uint64_t bits) { return ~bits; }
  static HWY_INLINE WordVector invert(WordVector bits) { return hn::Not(bits); }

  // Takes every quote to open or close a cell. Returns whether that leaves no suspect.
  HWY_INLINE bool pair_quotes() {
    const size_t count = count_;
    uint64_t in_quotes = in_quotes_;
    HWY_UNROLL(4)
    for (size_t word = 0; word < count; ++word) {
      hidden_[word] = in_quotes;
      in_quotes ^= spread_last(parities_[word]);
    }
    hidden_.clear_after(count);
    WordVector suspects = hn::Zero(word_tag), doubled = hn::Zero(word_tag);
    for (size_t word = 0; word < count; word += word_lanes) {
      const WordVector quotes = quotes_.load(word);
      const WordVector inside = parities_.load(word) ^ hidden_.load(word);
      const WordVector after_close = hn::AndNot(inside ^ quotes, quotes_.load_previous(word));
      suspects = suspects |
                 suspects_among(quotes, inside, edges_.load(word), edges_.load_previous(word), after_close);
      doubled = doubled | (after_close & quotes);
      hidden_.store(word, inside);
    }
    if (any_bit(suspects)) return false;
    marks_.has_doubled_quotes |= any_bit(doubled);
    in_quotes_ = in_quotes;
    return true;
  }

  // Looks at each suspect: a quote within a bare cell is text, spaces may surround a quoted cell, and
  // anything else ends the scan.
  HWY_NOINLINE void sort_out_quotes() {
    uint64_t in_quotes = in_quotes_, doubled = 0;
    for (size_t word = 0; word < count_; ++word) {
      const uint64_t edges = edges_[word], cell_starts = edges << 1 | edges_.before(word) >> 63;
      uint64_t quotes = quotes_[word], inside = parities_[word] ^ in_quotes, after_close = 0;
      for (uint64_t unchecked = all_bits;;) {
        after_close = (quotes << 1 | quotes_.before(word) >> 63) & ~(inside ^ quotes);
        const uint64_t suspects = suspects_among(quotes, inside, edges, cell_starts, after_close) & unchecked;
        if (HWY_LIKELY(suspects == 0)) break;
        const uint64_t suspect = suspects & -suspects;
        const size_t offset = (first_ + word) * 64 + lowest_bit(suspect);
        unchecked = -suspect << 1;
        if ((suspect & quotes) != 0) {
          if (only_spaces_before(text_, dialect_, offset)) continue;
          quotes ^= suspect;
          inside ^= -suspect;
        } else if (!only_spaces_from(text_, dialect_, offset)) {
          marks_.text_after_quote = offset;
          count_ = word + 1;
          inside |= -suspect;
          break;
        }
      }
      doubled |= after_close & quotes;
      quotes_[word] = quotes;
      hidden_[word] = inside;
      in_quotes = spread_last(inside);
    }
    marks_.has_doubled_quotes |= doubled != 0;
    in_quotes_ = in_quotes;
  }

  static HWY_INLINE uint64_t spread_last(uint64_t bits) { return -(bits >> 63); }

  HWY_INLINE void count_bits() {
    const uint64_t* const cell_ends = marks_.cell_ends + first_;
    int32_t* const ranks = marks_.ranks + first_;
    int32_t rank = rank_;
    size_t line_ends = 0;
    const size_t count = count_;
    HWY_UNROLL(4)
    for (size_t word = 0; word < count; ++word) {
      ranks[word] = rank;
      rank += static_cast<int32_t>(hwy::PopCount(cell_ends[word]));
      line_ends += hwy::PopCount(lines_[word]);
    }
    rank_ = rank;
    marks_.line_ends += line_ends;
  }

  std::string_view text_;
  const Dialect& dialect_;
  Marks& marks_;
  size_t first_ = 0;  // the chunk's first word
  size_t count_ = 0;
  int32_t rank_ = 0;
  uint64_t in_quotes_ = 0;  // all bits or none

  Masks quotes_;
  Masks crs_;
  Masks lines_;  // first the LFs, and then one bit for each line end
  Masks edges_;  // first the separators, and then all that may end a cell
  Masks parities_;
  Masks hidden_;  // inside quotes, or from a malformed cell on
};

void mark(std::string_view text, const Dialect& dialect, Marks& marks) { Marker(text, dialect, marks).run(); }

}  // namespace
}  // namespace fanfold::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
