#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/spelling.h"

namespace fanfold {

// An instant, in UTC.
struct Date {
  int64_t seconds;       // since 1970
  uint64_t attoseconds;  // a leap second is the second before it, with 10^18 and more of these

  static constexpr Date missing() { return {INT64_MIN, 0}; }
  bool is_missing() const { return seconds == INT64_MIN; }
  // One integer, in the order of time.
  __int128 rank() const { return static_cast<__int128>(seconds) << 64 | attoseconds; }
  bool operator==(const Date&) const = default;
  std::strong_ordering operator<=>(const Date& other) const { return rank() <=> other.rank(); }
};

// The instants that a date covers, to the precision that it is written with: a day, a minute, a millisecond.
struct Period {
  Date first;
  Date end;  // just beyond it
};

// 2024-01-31, 2024/01/31 or 20240131, then perhaps a time, a fraction and a zone. It needs no padding.
std::optional<Period> parse_period(std::string_view text);

// Reads padded cells as dates, missing ones included. Threads may share one.
class DateParser {
 public:
  explicit DateParser(Spelling spelling);
  // Fills `out` up to the first cell that is no date, and returns how many came before it.
  size_t parse(std::span<const std::string_view> cells, Date* out) const;
  bool parse(std::string_view cell, Date& out) const;
  // For a literal, which needs no padding: in the spelling's format, or else as parse_period() reads it.
  std::optional<Period> period(std::string_view text) const;

 private:
  bool parse_by_picture(std::string_view cell, Date& out) const;
  bool parse_by_strptime(std::string_view cell, Date& out) const;

  Spelling spelling_;
  // A format of fixed-width numbers, as in "00/00/0000", and where each is, from the year to the second.
  std::string picture_;
  std::array<int, 6> places_{-1, -1, -1, -1, -1, -1};
  bool day_follows_year_ = false;
};

}  // namespace fanfold
