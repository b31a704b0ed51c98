#include "base/text.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <vector>

#include "base/bytes.h"

namespace fanfold {
namespace {

constexpr uint64_t high_bits = each_byte * 0x80;

struct Character {
  int32_t code;  // negative for an invalid byte
  size_t size;
};

const uint8_t* bytes_of(std::string_view text) { return reinterpret_cast<const uint8_t*>(text.data()); }

Character first_character(std::string_view text) {
  if (bytes_of(text)[0] < 0x80) return {text[0], 1};
  int32_t code = 0;
  const auto size = utf8proc_iterate(bytes_of(text), text.size(), &code);
  return size > 0 ? Character{code, static_cast<size_t>(size)} : Character{-1, 1};
}

void append_character(int32_t code, Buffer& out) {
  char* place = out.room(4);
  out.set_end(place + utf8proc_encode_char(code, reinterpret_cast<uint8_t*>(place)));
}

size_t ascii_prefix(std::string_view text) {
  size_t at = 0;
  while (at + 8 <= text.size() && (load<uint64_t>(&text[at]) & high_bits) == 0) at += 8;
  while (at < text.size() && bytes_of(text)[at] < 0x80) ++at;
  return at;
}

// Appends ASCII text with the case of the 26 letters from `first` swapped.
void swap_case(std::string_view text, char first, Buffer& out) {
  const auto swapped = [first](auto word) -> decltype(word) {
    const uint64_t letters = (word + each_byte * (0x80 - first)) & ~(word + each_byte * (0x80 - first - 26));
    return word ^ (letters & high_bits) >> 2;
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

void change_case(std::string_view text, char first_ascii, int32_t (*change)(int32_t), Buffer& out) {
  if (is_ascii(text)) return swap_case(text, first_ascii, out);
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code < 0) {
      out.push_back(text[0]);
    } else if (code < 0x80) {
      out.push_back(code >= first_ascii && code < first_ascii + 26 ? code ^ 0x20 : code);
    } else {
      append_character(change(code), out);
    }
    text.remove_prefix(size);
  }
}

// Most Latin, Cyrillic, Han and Hangul: the lower case is the folded, composed form, whatever precedes.
bool folds_to_lower(int32_t code) {
  if (code < 0x2B0) {
    return code != U'µ' && code != U'ß' && code != U'İ' && code != U'ŉ' && code != U'ſ' && code != U'ǰ';
  }
  return (code >= 0x400 && code < 0x483) || (code >= 0x4E00 && code < 0xA000) ||
         (code >= 0xAC00 && code < 0xD7A4);
}

bool folds_to_lower(std::string_view text) {
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (!folds_to_lower(code)) return false;
    text.remove_prefix(size);
  }
  return true;
}

// The result lies in `work`, which may also hold the text.
std::string_view normalise(std::string_view text, int flags, std::vector<int32_t>& work) {
  const auto options = static_cast<utf8proc_option_t>(flags | UTF8PROC_STABLE);
  // No character becomes more than two for each of its bytes.
  std::vector<int32_t> codes(2 * text.size() + 1);
  const auto count = utf8proc_decompose(bytes_of(text), text.size(), codes.data(), codes.size(), options);
  const auto size = utf8proc_reencode(codes.data(), count, options);
  work.swap(codes);
  return {reinterpret_cast<const char*>(work.data()), static_cast<size_t>(size)};
}

void fold_piece(std::string_view text, Buffer& out) {
  std::vector<int32_t> work;
  // Marks are put in order first, since the Greek iota below is a mark that folds to a letter.
  text = normalise(text, UTF8PROC_DECOMPOSE, work);
  out.append(normalise(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE, work));
}

void fold_valid(std::string_view text, Buffer& out) {
  if (folds_to_lower(text)) return to_lower(text, out);
  // Normalising takes sixteen times a text's size, so a long one goes in pieces. These start with a letter
  // that joins nothing before it, which is any but Hangul's jamo.
  constexpr size_t piece = 16 << 10;
  for (size_t at = 0; text.size() > piece && at < text.size();) {
    const auto [code, size] = first_character(text.substr(at));
    const bool is_letter =
        utf8proc_category(code) <= UTF8PROC_CATEGORY_LO && (code < 0x1100 || code >= 0x1200);
    if (at >= piece && (is_letter || code < 0x80)) {
      fold_piece(text.substr(0, at), out);
      text.remove_prefix(std::exchange(at, 0));
    }
    at += size;
  }
  fold_piece(text, out);
}

}  // namespace

bool equal_ignoring_ascii_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, ascii_lower, ascii_lower);
}

bool is_ascii(std::string_view text) {
  const size_t size = text.size();
  uint64_t seen = 0;
  if (size >= 8) {
    size_t at = 0;
    for (; at + 32 < size; at += 32) {
      const Words words = load<Words>(&text[at]) | load<Words>(&text[at + 16]);
      if (((words[0] | words[1]) & high_bits) != 0) return false;
    }
    for (; at < size - 8; at += 8) seen |= load<uint64_t>(&text[at]);
    seen |= load<uint64_t>(&text[size - 8]);
  } else if (size >= 4) {
    seen = load<uint32_t>(text.data()) | load<uint32_t>(&text[size - 4]);
  } else {
    for (const char byte : text) seen |= static_cast<uint8_t>(byte);
  }
  return (seen & high_bits) == 0;
}

void fold_case(std::string_view text, Buffer& out) {
  if (is_ascii(text)) return swap_case(text, 'A', out);
  while (!text.empty()) {
    const size_t valid = valid_utf8_prefix(text);
    fold_valid(text.substr(0, valid), out);
    if (valid == text.size()) return;
    out.push_back(text[valid]);
    text.remove_prefix(valid + 1);
  }
}

std::string fold_case(std::string_view text) {
  Buffer out;
  fold_case(text, out);
  return std::string(out.view());
}

void to_lower(std::string_view text, Buffer& out) { change_case(text, 'A', utf8proc_tolower, out); }
void to_upper(std::string_view text, Buffer& out) { change_case(text, 'a', utf8proc_toupper, out); }

size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto [code, size] = first_character(text);
  return code < 0 ? 0 : size;
}

size_t valid_utf8_prefix(std::string_view text) {
  for (size_t at = 0;;) {
    at += ascii_prefix(text.substr(at));
    const size_t size = utf8_length(text.substr(at));
    if (size == 0) return at;
    at += size;
  }
}

size_t character_count(std::string_view text) {
  if (is_ascii(text)) return text.size();
  size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(first_character(text).size);
  return count;
}

size_t character_offset(std::string_view text, size_t characters) {
  if (characters >= text.size()) return text.size();
  size_t at = ascii_prefix(text.substr(0, characters));
  for (characters -= at; characters > 0 && at < text.size(); --characters) {
    at += first_character(text.substr(at)).size;
  }
  return at;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    width += code < 0 || (code >= ' ' && code < 0x7F) ? 1 : utf8proc_charwidth(code);
    text.remove_prefix(size);
  }
  return width;
}

uint64_t count_line_ends(std::string_view text, bool after_cr) {
  if (text.empty()) return 0;
  const auto ends_line = [](auto byte, auto before) {
    return (byte == '\r') | ((byte == '\n') & (before != '\r'));
  };
  uint64_t count = ends_line(text[0], after_cr ? '\r' : '\0');
  size_t at = 1;
  while (at + sizeof(Bytes) <= text.size()) {
    // So few rounds that the sum of all 16 counts fits a byte.
    Bytes counts{};
    for (int round = 0; round < 15 && at + sizeof(Bytes) <= text.size(); ++round, at += sizeof(Bytes)) {
      counts -= ends_line(load<Bytes>(&text[at]), load<Bytes>(&text[at - 1]));
    }
    const auto words = std::bit_cast<Words>(counts);
    count += (words[0] + words[1]) * each_byte >> 56;
  }
  for (; at < text.size(); ++at) count += ends_line(text[at], text[at - 1]);
  return count;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (code == '\n' || code == '\r' || code == '\t') {
      result += code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
    } else if (code < ' ' || code == 0x7F) {
      result += fmt::format("\\x{:02x}", bytes_of(text)[0]);
    } else if (code >= 0x80 && code < 0xA0) {
      result += fmt::format("\\u{:04x}", code);
    } else {
      result += text.substr(0, size);
    }
    text.remove_prefix(size);
  }
  return result;
}

}  // namespace fanfold
