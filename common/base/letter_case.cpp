#include "base/letter_case.h"

#include <utf8proc.h>

#include <atomic>
#include <vector>

#include "base/hash.h"
#include "base/pages.h"
#include "base/text.h"
#include "base/utf8.h"

// utf8proc is asked about each character only once. Its answers are kept as the bytes to write.
namespace fanfold {
namespace {

// Appends ASCII text with the case of the 26 letters from `first` swapped.
void swap_case(std::string_view text, char first, Buffer& out) {
  const auto swapped = [first](auto word) -> decltype(word) {
    const uint64_t letters = (word + each_byte * (0x80 - first)) & ~(word + each_byte * (0x80 - first - 26));
    return word ^ (letters & each_byte * 0x80) >> 2;
  };
  const size_t size = text.size();
  char* to = out.room(size);
  const auto convert = [&](auto word, size_t at) {
    store(to + at, swapped(load<decltype(word)>(&text[at])));
  };
  if (size >= 8) {
    for (size_t at = 0; at < size - 8; at += 8) convert(uint64_t{}, at);
    convert(uint64_t{}, size - 8);
  } else if (size >= 4) {
    convert(uint32_t{}, 0);
    convert(uint32_t{}, size - 4);
  } else {
    for (size_t at = 0; at < size; ++at) convert(uint8_t{}, at);
  }
  out.set_end(to + size);
}

// The result lies in `work`, which may also hold the text.
std::string_view normalise(std::string_view text, int flags, std::vector<int32_t>& work) {
  const auto options = static_cast<utf8proc_option_t>(flags | UTF8PROC_STABLE);
  const auto* const bytes = reinterpret_cast<const uint8_t*>(text.data());
  // A cluster may be as long as a row, so it gets no more room than it needs.
  const auto count = utf8proc_decompose(bytes, text.size(), nullptr, 0, options);
  std::vector<int32_t> codes(count + 1);
  utf8proc_decompose(bytes, text.size(), codes.data(), count, options);
  const auto size = utf8proc_reencode(codes.data(), count, options);
  work.swap(codes);
  return {reinterpret_cast<const char*>(work.data()), static_cast<size_t>(size)};
}

void fold_with_library(std::string_view text, Buffer& out) {
  std::vector<int32_t> work;
  // Marks are put in order first, since the Greek iota below is a mark that folds to a letter.
  text = normalise(text, UTF8PROC_DECOMPOSE, work);
  out.append(normalise(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE, work));
}

// Up to seven bytes, and above them their number. A change is never empty, so 0 stands for one not yet known.
using Change = uint64_t;
// For a character whose change depends on its neighbours, or is too long.
constexpr Change needs_context = uint64_t{1} << 63;

Change change_to(std::string_view bytes) {
  Change change = 0;
  if (bytes.size() >= sizeof change) return needs_context;
  bytes.copy(reinterpret_cast<char*>(&change), bytes.size());
  return change | uint64_t{bytes.size()} << 56;
}

template <int32_t (*convert)(int32_t)>
Change converted(int32_t code, std::string_view) {
  uint8_t bytes[4];
  return change_to(
      {reinterpret_cast<char*>(bytes), static_cast<size_t>(utf8proc_encode_char(convert(code), bytes))});
}

// Only marks and Hangul's jamo join what is before them, or change places with it.
Change folded(int32_t code, std::string_view character) {
  const utf8proc_category_t category = utf8proc_category(code);
  if ((category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME) || code >> 8 == 0x11)
    return needs_context;
  Buffer bytes;
  fold_with_library(character, bytes);
  return change_to(bytes.view());
}

// Threads may share it. Only the pages of the scripts in use take memory.
template <Change (*work_out)(int32_t code, std::string_view character)>
class Changes {
 public:
  Changes() { known_.resize(codes * sizeof(Change)); }

  [[gnu::always_inline]] Change of(Character character, const char* bytes) const {
    if (static_cast<size_t>(character.code) >= codes) [[unlikely]]
      return character.code < 0 ? change_to({bytes, 1}) : work_out(character.code, {bytes, character.size});
    const std::atomic_ref known(known_.as<Change>()[character.code]);
    Change change = known.load(std::memory_order_relaxed);
    if (change == 0) [[unlikely]]
      known.store(change = work_out(character.code, {bytes, character.size}), std::memory_order_relaxed);
    return change;
  }

 private:
  static constexpr size_t codes = 0x30000;

  Pages known_;
};

// Folds a character together with those that join it.
void fold_cluster(std::string_view cluster, Buffer& out) {
  struct Seen {
    char cluster[15];
    uint8_t cluster_size;
    char folded[15];
    uint8_t folded_size;
  };
  constexpr size_t seen_count = 2048;
  thread_local std::vector<Seen> seen_before(seen_count);
  Seen& seen = seen_before[hash_bytes(cluster) % seen_count];
  if (cluster == std::string_view(seen.cluster, seen.cluster_size))
    return out.set_end(store(out.room(sizeof seen.folded), seen.folded) - sizeof seen.folded +
                       seen.folded_size);
  const size_t start = out.size();
  fold_with_library(cluster, out);
  const std::string_view result = out.view().substr(start);
  if (cluster.size() > sizeof seen.cluster || result.size() > sizeof seen.folded) return;
  seen.cluster_size = cluster.copy(seen.cluster, cluster.size());
  seen.folded_size = result.copy(seen.folded, result.size());
}

template <Change (*work_out)(int32_t, std::string_view)>
void change_case(std::string_view text, Buffer& out) {
  static const Changes<work_out> changes;
  const char* at = text.data();
  const char* const end = at + text.size();
  // The latest character, and the size that it was given.
  Character previous{-1, 0};
  size_t written = 0;
  while (at < end) {
    // A change may be longer than its character.
    char* to = out.room(end - at + sizeof(Change));
    for (const char* const limit = to + (end - at); at < end && to < limit; at += previous.size) {
      const Character character = first_character({at, end});
      const Change change = changes.of(character, at);
      if (change == needs_context) break;
      previous = character;
      store(to, change);
      to += written = change >> 56;
    }
    out.set_end(to);
    const char* cluster_end = at;
    for (Character next{}; cluster_end < end; cluster_end += next.size) {
      next = first_character({cluster_end, end});
      if (changes.of(next, cluster_end) != needs_context) break;
    }
    if (cluster_end == at) continue;
    const bool joins = std::exchange(previous.code, -1) >= 0;
    out.set_end(to - (joins ? written : 0));
    fold_cluster({at - (joins ? previous.size : 0), cluster_end}, out);
    at = cluster_end;
  }
}

}  // namespace

void fold_case(std::string_view text, Buffer& out) {
  is_ascii(text) ? swap_case(text, 'A', out) : change_case<folded>(text, out);
}

void to_lower(std::string_view text, Buffer& out) {
  is_ascii(text) ? swap_case(text, 'A', out) : change_case<converted<utf8proc_tolower>>(text, out);
}

void to_upper(std::string_view text, Buffer& out) {
  is_ascii(text) ? swap_case(text, 'a', out) : change_case<converted<utf8proc_toupper>>(text, out);
}

std::string fold_case(std::string_view text) {
  Buffer out;
  fold_case(text, out);
  return std::string(out.view());
}

}  // namespace fanfold
