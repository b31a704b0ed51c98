#include "base/number_printing.h"

#include <bit>

#include "base/number_big.h"
#include "base/text.h"

namespace fanfold {
namespace {

constexpr uint64_t ten_to_8 = 100'000'000;
constexpr uint64_t zero_characters = each_byte * '0';

// The digits of a value below 10^8, one in each byte, in the order of writing.
[[gnu::always_inline]] inline uint64_t spread_digits(uint64_t value) {
  const uint64_t fours = value / 10000 | value % 10000 << 32;
  const uint64_t hundreds = fours * 5243 >> 19 & 0x0000007F0000007F;
  const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
  const uint64_t tens = twos * 103 >> 10 & 0x000F000F000F000F;
  return tens | (twos - tens * 10) << 8;
}

// Whether the digits and the zeros before them fit so many words.
template <int words>
bool fits(Number number) {
  constexpr uint64_t limit = powers_of_ten<uint64_t>[8 * words];
  return number.is_small() && static_cast<uint64_t>(number.coefficient()) + (limit - 1) < 2 * limit - 1 &&
         number.exponent() <= 0 && number.exponent() > -8 * words;
}

// Of a number that fits two words, with its sign and its point.
constexpr size_t longest_usual = 18;

// These two have no branch, since signs and lengths are beyond guessing.
[[gnu::always_inline]] inline char* print_one_word(Number number, char point, char* out) {
  *out = '-';
  out += number.coefficient() < 0;
  const int fraction = -number.exponent();
  const uint64_t digits = spread_digits(std::abs(number.coefficient()));
  const int leading_zeros = std::countr_zero(digits | uint64_t{1} << 8 * (7 - fraction)) / 8;
  store(out, (digits | zero_characters) >> 8 * leading_zeros);
  out += 8 - fraction - leading_zeros;
  *out = point;
  store(out + 1, std::rotl(digits | zero_characters, 8 * fraction));
  const int kept = std::max(fraction - std::countl_zero(digits | 1) / 8, 0);
  return out + kept + (kept > 0);
}

// A bit for each of the eight digits that is not zero.
uint64_t filled_digits(uint64_t digits) {
  return ((digits + each_byte * 0x7F) >> 7 & each_byte) * 0x0102040810204080 >> 56;
}

[[gnu::always_inline]] inline char* print_two_words(Number number, char point, char* out) {
  *out = '-';
  out += number.coefficient() < 0;
  const int fraction = -number.exponent(), whole = 16 - fraction;
  const uint64_t value = std::abs(number.coefficient());
  const uint64_t first = spread_digits(value / ten_to_8), second = spread_digits(value % ten_to_8);
  const uint64_t filled = filled_digits(first) | filled_digits(second) << 8;
  const UInt128 text = static_cast<UInt128>(second | zero_characters) << 64 | first | zero_characters;
  const int leading_zeros = std::countr_zero(filled | uint64_t{1} << (whole - 1));
  store(out, text >> 8 * leading_zeros);
  out += whole - leading_zeros;
  *out = point;
  store(out + 1, text >> 8 * (whole % 16));
  const int kept = static_cast<int>(std::bit_width(filled >> whole << 1 | 1)) - 1;
  return out + kept + (kept > 0);
}

char* put_zeros(char* out, size_t count) {
  store(out, zero_characters);
  if (count > 8) std::memset(out, '0', count);
  return out + count;
}

// `room(size)` gives a padded place to write.
template <class Room>
std::string_view print_any(Number number, char point, Room room) {
  if (fits<2>(number)) {
    char* start = room(longest_usual);
    return {start,
            fits<1>(number) ? print_one_word(number, point, start) : print_two_words(number, point, start)};
  }
  if (number.is_missing() || number.is_infinite() || number.is_zero()) {
    const std::string_view word = number.is_missing()    ? ""
                                  : number.is_zero()     ? "0"
                                  : number.is_negative() ? "-inf"
                                                         : "inf";
    char* start = room(word.size());
    return {start, word.copy(start, word.size())};
  }
  const SignificantDigits significant(number);
  const char* digits = significant.digits().data();
  const int32_t count = significant.digits().size(), whole = significant.whole_digits();
  char* start = room(count + std::abs(whole) + 3);
  *start = '-';
  char* out = start + number.is_negative();
  if (whole >= count) return {start, put_zeros(copy_padded(out, digits, count), whole - count)};
  if (whole > 0) {
    out = store(copy_padded(out, digits, whole), point);
    return {start, copy_padded(out, digits + whole, count - whole)};
  }
  return {start, copy_padded(put_zeros(store(store(out, '0'), point), -whole), digits, count)};
}

}  // namespace

SignificantDigits::SignificantDigits(Number number) {
  const auto narrow = number.to_decimal128();
  if (!narrow) {
    big_.append(big::digits(number));
    digits_ = big_.view().substr(0, big_.view().find_last_not_of('0') + 1);
    whole_digits_ = static_cast<int32_t>(big_.size()) + number.exponent();
    return;
  }
  uint64_t filled = 0;  // a bit for each of the 40 digits that is not zero
  const auto put = [&](int at, uint64_t eight) {
    const uint64_t digits = spread_digits(eight);
    store(&narrow_[at], digits | zero_characters);
    filled |= filled_digits(digits) << at;
  };
  UInt128 rest = magnitude(narrow->coefficient);
  int end = 40;
  for (; rest >= ten_to_8 * ten_to_8 * 1000; end -= 16) {
    const UInt128 high = rest / (ten_to_8 * ten_to_8);
    const auto low = static_cast<uint64_t>(rest - high * ten_to_8 * ten_to_8);
    put(end - 8, low % ten_to_8);
    put(end - 16, low / ten_to_8);
    rest = high;
  }
  for (auto low = static_cast<uint64_t>(rest); low != 0; low /= ten_to_8) put(end -= 8, low % ten_to_8);
  if (filled == 0) return;
  const int first = std::countr_zero(filled);
  digits_ = {&narrow_[first], static_cast<size_t>(std::bit_width(filled >> first))};
  whole_digits_ = 40 - first + number.exponent();
}

void print(Number number, Buffer& out, char point) {
  const std::string_view text = print_any(number, point, [&](size_t size) { return out.room(size); });
  out.set_end(text.data() + text.size());
}

std::string_view print(Number number, Arena& arena, char point) {
  char* start = nullptr;
  const std::string_view text =
      print_any(number, point, [&](size_t size) { return start = arena.allocate(size); });
  arena.shrink_to(start + text.size());
  return text;
}

void print(std::span<const Number> numbers, Arena& arena, char point, std::string_view* out) {
  // Printing overruns its text, and a longer number may be allocated behind these.
  char* place = arena.allocate(numbers.size() * longest_usual + padding);
  for (const Number number : numbers) {
    char* const start = place;
    if (fits<1>(number)) {
      place = print_one_word(number, point, place);
    } else if (fits<2>(number)) {
      place = print_two_words(number, point, place);
    } else if (!number.is_missing()) {
      *out++ = print(number, arena, point);
      continue;
    }
    *out++ = {start, place};
  }
}

std::string to_string(Number number, char point) {
  Buffer out;
  print(number, out, point);
  return std::string(out.view());
}

}  // namespace fanfold
