#include "expr/membership.h"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "base/number_key.h"
#include "base/number_printing.h"
#include "expr/text_key.h"

namespace fanfold::expr {
namespace {

// So sparse that the first slot nearly always settles it, found or not, with no branch to mispredict.
class KeySet {
 public:
  explicit KeySet(size_t size) : slots_(std::bit_ceil(16 * size + 1)), keys_(1) {}

  void add(TextKey key) {
    slots_[find(key)] = keys_.size();
    keys_.push_back(key);
  }
  bool has(TextKey key) const { return slots_[find(key)] != 0; }

 private:
  size_t find(TextKey key) const {
    for (size_t at = key.hash();; ++at) {
      at &= slots_.size() - 1;
      const TextKey& there = keys_[slots_[at]];
      if (std::min<uint64_t>(slots_[at], (there.low ^ key.low) | (there.high ^ key.high)) == 0) return at;
    }
  }

  std::vector<uint32_t> slots_;  // indexes into keys_, 0 where free
  std::vector<TextKey> keys_;
};

// Of padded texts.
class TextSet {
 public:
  explicit TextSet(size_t size) : keys_(size) {}

  void add(std::string_view text) {
    text = storage_.copy(text);
    keys_.add(key_of(text));
    if (text.size() > TextKey::longest) long_.insert(text);
  }
  bool has(std::string_view text) const {
    if (text.size() <= TextKey::longest) return keys_.has(TextKey::of(text));
    return keys_.has(key_of(text)) && long_.contains(text);
  }

 private:
  // A long text's key only rules others out.
  static TextKey key_of(std::string_view text) {
    if (text.size() <= TextKey::longest) return TextKey::of(text);
    const char* end = text.data() + text.size();
    return {load<uint64_t>(end - 8),
            (load<uint64_t>(text.data()) + load<uint64_t>(end - 16) * text.size()) | uint64_t{1} << 63};
  }

  KeySet keys_;
  Arena storage_;
  std::unordered_set<std::string_view> long_;
};

// Integers and short fractions are looked up by their coefficient. Others take their one normal form.
class NumberSet {
 public:
  explicit NumberSet(const std::vector<Number>& list)
      : coefficients_(2 * list.size()), encoded_(list.size()) {
    Arena arena;
    for (const Number number : list) {
      encoded_.add(encode(number));
      for (const int32_t exponent : {0, fraction_exponent}) {
        const std::string scaled = to_string(multiply(number, Number(1, -exponent), arena));
        const Number alike(std::strtoll(scaled.c_str(), nullptr, 10), exponent);
        if (compare(alike, number) == 0) coefficients_.add(key_of(alike));
      }
    }
  }

  bool operator()(Number number) {
    if (number.kind() <= Number::Kind::missing) {
      if (number.exponent() == 0) return coefficients_.has(key_of(number));
      int64_t scaled = number.coefficient();
      if (number.exponent() >= fraction_exponent && scale_up(scaled, number.exponent() - fraction_exponent)) {
        return coefficients_.has(key_of(Number(scaled, fraction_exponent)));
      }
    }
    return encoded_.has(encode(number));
  }

 private:
  static constexpr int32_t fraction_exponent = -6;

  static TextKey key_of(Number number) {
    return {static_cast<uint64_t>(number.coefficient()),
            static_cast<uint64_t>(number.exponent()) + number.is_missing()};
  }
  std::string_view encode(Number number) {
    bytes_.clear();
    encode_number(number, bytes_);
    return bytes_.view();
  }

  KeySet coefficients_;
  TextSet encoded_;
  Buffer bytes_;
};

}  // namespace

Test is_among(Texts texts, const std::vector<std::string>& list) {
  TextSet set(list.size());
  for (const std::string& text : list) set.add(text);
  return test_each(std::move(texts), [set = std::move(set)](std::string_view text) { return set.has(text); });
}

Test is_among(Numbers numbers, const std::vector<Number>& list) {
  return test_each(std::move(numbers), NumberSet(list));
}

Test is_among(Dates dates, std::vector<Period> list) {
  std::ranges::sort(list, {}, &Period::first);
  // A short period inside a longer one must not hide the rest of it.
  for (size_t i = 1; i < list.size(); ++i) list[i].end = std::max(list[i].end, list[i - 1].end);
  return test_each(std::move(dates), [list = std::move(list)](Date date) {
    const auto later = std::ranges::upper_bound(list, date, {}, &Period::first);
    return later != list.begin() && date < later[-1].end;
  });
}

}  // namespace fanfold::expr
