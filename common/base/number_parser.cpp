#include "base/number_parser.h"

#include <bit>
#include <string>

#include "base/number_big.h"
#include "base/text.h"

namespace fanfold {
namespace {

// last_bytes[n] keeps the n bytes of a word that come last in memory.
constexpr auto last_bytes = [] {
  std::array<uint64_t, 9> masks{};
  for (size_t count = 1; count <= 8; ++count) masks[count] = ~uint64_t{0} << 8 * (8 - count);
  return masks;
}();

// Digits become bytes from 0 to 9.
uint64_t load_digits(const char* from) { return load<uint64_t>(from) ^ each_byte * '0'; }

// The high bit of each byte that is no digit. After a byte beyond ASCII, the next may be marked in error.
uint64_t non_digits(uint64_t digits) { return ((digits + each_byte * 0x76) | digits) & each_byte * 0x80; }

int64_t value_of(uint64_t digits) {
  const uint64_t twos = digits * (10 << 8 | 1) >> 8 & 0x00FF00FF00FF00FF;
  const uint64_t fours = twos * (100 << 16 | 1) >> 16 & 0x0000FFFF0000FFFF;
  return static_cast<int64_t>(fours * (uint64_t{10000} << 32 | 1) >> 32);
}

Number::Kind missing_if_empty(std::string_view cell) {
  return cell.empty() ? Number::Kind::missing : Number::Kind::small;
}

// Up to eight digits, or nothing.
bool parse_digits(std::string_view cell, Number& out) {
  if (cell.size() > 8) return false;
  const uint64_t digits = load_digits(cell.data() + cell.size() - 8) & last_bytes[cell.size()];
  out = Number(value_of(digits), 0, missing_if_empty(cell));
  return non_digits(digits) == 0;
}

// The same with perhaps a minus and a point, and no branch on either.
bool parse_short(std::string_view cell, uint8_t point_as_digit, Number& out) {
  const int64_t negative = (*cell.data() == '-') & !cell.empty();
  const size_t size = cell.size() - negative;
  if (size > 8) return false;
  const uint64_t bytes = load_digits(cell.data() + cell.size() - 8) & last_bytes[size];
  const uint64_t point = non_digits(bytes) >> 7;
  const uint64_t has_point = point != 0;
  const uint64_t before = point - has_point, after = ~((point << 8) - has_point);
  const int64_t value = value_of((bytes & before) << 8 | (bytes & after));
  out = Number((value ^ -negative) + negative, -(std::popcount(after) / 8 & 7), missing_if_empty(cell));
  const bool only_point = (bytes & ~(before | after)) == point * point_as_digit && (point & before) == 0;
  return only_point & (size >= has_point + !cell.empty());
}

// A number's text, taken apart.
struct Parts {
  bool negative = false;
  std::string_view whole, fraction;
  int64_t exponent = 0;
  int64_t coefficient = 0;
  bool overflow = false;  // of the coefficient
};

std::string_view take_digits(const char*& at, const char* end, Parts& parts) {
  const char* start = at;
  for (size_t count = 8; count == 8; at += count) {
    const uint64_t digits = load_digits(at);
    count = std::min<size_t>(std::countr_zero(non_digits(digits)) / 8, end - at);
    const int64_t value = value_of(digits << (-8 * count & 63) & last_bytes[count]);
    parts.overflow |=
        __builtin_mul_overflow(parts.coefficient, powers_of_ten<int64_t>[count], &parts.coefficient);
    parts.overflow |= __builtin_add_overflow(parts.coefficient, value, &parts.coefficient);
  }
  return {start, at};
}

bool take_sign(const char*& at, const char* end) {
  const char sign = at < end ? *at : '0';
  at += (sign == '-') | (sign == '+');
  return sign == '-';
}

[[gnu::always_inline]] inline bool split(std::string_view text, char point, Parts& parts) {
  const char *at = text.data(), *end = at + text.size();
  parts.negative = take_sign(at, end);
  parts.whole = take_digits(at, end, parts);
  if (at < end && *at == point) parts.fraction = take_digits(++at, end, parts);
  if (parts.whole.empty() && parts.fraction.empty()) return false;
  if (at == end) return true;
  if (ascii_lower(*at++) != 'e') return false;
  const bool negative = take_sign(at, end);
  if (at == end) return false;
  constexpr int64_t beyond_any_limit = int64_t{1} << 40;
  for (; at < end; ++at) {
    if (!is_digit(*at)) return false;
    parts.exponent = std::min(parts.exponent * 10 + (*at - '0'), beyond_any_limit);
  }
  if (negative) parts.exponent = -parts.exponent;
  return true;
}

bool assemble_long(const Parts& parts, int64_t most_digits, Arena& arena, Number& out) {
  const std::string all = std::string(parts.whole).append(parts.fraction);
  const size_t first = all.find_first_not_of('0'), end = all.find_last_not_of('0') + 1;
  if (first == all.npos) {
    out = Number(0);
    return std::abs(parts.exponent) <= most_digits;
  }
  const int64_t point = parts.exponent + static_cast<int64_t>(parts.whole.size());
  const int64_t exponent = point - static_cast<int64_t>(end);
  if (point - static_cast<int64_t>(first) > most_digits || -exponent > most_digits) return false;
  out = big::from_digits(parts.negative, std::string_view(all).substr(first, end - first), exponent, arena);
  return true;
}

// False if there would be too many digits on a side of the point.
[[gnu::always_inline]] inline bool assemble(const Parts& parts, int64_t most_digits, Arena& arena,
                                            Number& out) {
  const int64_t exponent = parts.exponent - static_cast<int64_t>(parts.fraction.size());
  if (parts.overflow || std::abs(exponent) > most_digits - 19)
    return assemble_long(parts, most_digits, arena, out);
  out = Number(parts.negative ? -parts.coefficient : parts.coefficient, exponent);
  return true;
}

bool parse_infinity(std::string_view text, Number& out) {
  const char *at = text.data(), *end = at + text.size();
  out = Number::infinity(take_sign(at, end));
  return equal_ignoring_ascii_case({at, end}, "inf") || equal_ignoring_ascii_case({at, end}, "infinity");
}

// Copies the text without its thousands marks, if they make groups of three.
bool ungroup(std::string_view text, std::string_view mark, char*& out) {
  const auto move_digits = [&] {
    size_t count = 0;
    for (; count < text.size() && is_digit(text[count]); ++count) *out++ = text[count];
    text.remove_prefix(count);
    return count;
  };
  if (text.starts_with('-') || text.starts_with('+')) {
    *out++ = text[0];
    text.remove_prefix(1);
  }
  // 0,500 can only be a fraction.
  if (const size_t count = move_digits(); count == 0 || count > 3 || (count == 1 && out[-1] == '0'))
    return false;
  while (text.starts_with(mark)) {
    text.remove_prefix(mark.size());
    if (move_digits() != 3) return false;
  }
  out = copy_padded(out, text.data(), text.size());
  return true;
}

}  // namespace

NumberParser::NumberParser(Spelling spelling) : spelling_(std::move(spelling)) {
  missing_like_number_ = std::ranges::any_of(
      spelling_.missing, [](const std::string& word) { return std::ranges::any_of(word, is_digit); });
}

size_t NumberParser::parse(std::span<const std::string_view> cells, Arena& arena, Number* out) const {
  // A column tends to keep to one form, so each loop goes on from where a simpler one gave up.
  size_t done = 0;
  while (done < cells.size() && parse_digits(cells[done], out[done])) ++done;
  const uint8_t point_as_digit = spelling_.point() ^ '0';
  for (; done < cells.size(); ++done) {
    if (parse_short(cells[done], point_as_digit, out[done])) continue;
    if (parse_any(cells[done], arena, out[done]) == Outcome::number) continue;
    if (!spelling_.means_missing(cells[done])) break;
    out[done] = Number::missing();
  }
  if (!missing_like_number_) return done;
  for (const std::string& word : spelling_.missing) {
    const size_t tail_size = std::min<size_t>(word.size(), 8);
    uint64_t tail = 0;
    word.copy(reinterpret_cast<char*>(&tail) + 8 - tail_size, tail_size, word.size() - tail_size);
    const uint64_t caseless = last_bytes[tail_size] & each_byte * 0xDF;
    for (size_t i = 0; i < done; ++i) {
      const bool ends_alike =
          ((load<uint64_t>(cells[i].data() + cells[i].size() - 8) ^ tail) & caseless) == 0;
      if (ends_alike && equal_ignoring_ascii_case(cells[i], word)) out[i] = Number::missing();
    }
  }
  return done;
}

NumberParser::Outcome NumberParser::parse_any(std::string_view cell, Arena& arena, Number& out) const {
  Parts parts;
  if (split(cell, spelling_.point(), parts)) {
    return assemble(parts, most_number_digits, arena, out) ? Outcome::number : Outcome::too_long;
  }
  if (parse_infinity(cell, out)) return spelling_.means_missing(cell) ? Outcome::malformed : Outcome::number;
  if (spelling_.thousands.empty()) return Outcome::malformed;

  std::array<char, 3 * most_number_digits + padding> plain;
  if (cell.size() + padding > plain.size()) return Outcome::malformed;
  char* end = plain.data();
  if (!ungroup(cell, spelling_.thousands, end) || end == plain.data() + cell.size())
    return Outcome::malformed;
  return parse_any({plain.data(), end}, arena, out);
}

bool NumberParser::is_too_long(std::string_view cell) const {
  Arena arena;
  Number ignored;
  return parse_any(cell, arena, ignored) == Outcome::too_long;
}

std::optional<Number> parse_printed(std::string_view text, Arena& arena) {
  if (text.empty()) return Number::missing();
  Number number;
  if (parse_infinity(text, number)) return number;
  std::array<char, 2 * padding> nearby{};
  Buffer far;
  char* padded = text.size() <= padding ? nearby.data() : far.room(text.size());
  Parts parts;
  if (!split({padded, text.copy(padded, text.size())}, '.', parts) || parts.exponent != 0)
    return std::nullopt;
  if (!assemble(parts, INT32_MAX / 4, arena, number)) return std::nullopt;
  return number;
}

}  // namespace fanfold
