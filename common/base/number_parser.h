#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "base/number.h"
#include "base/spelling.h"

namespace fanfold {

// On either side of the point, in a number that is read.
inline constexpr int32_t most_number_digits = 400;

// Reads padded cells as numbers, missing ones included. Threads may share one.
class NumberParser {
 public:
  explicit NumberParser(Spelling spelling);

  // Fills `out` up to the first cell that is no number, and returns how many came before it.
  size_t parse(std::span<const std::string_view> cells, Arena& arena, Number* out) const;
  bool parse(std::string_view cell, Arena& arena, Number& out) const;
  // Of a cell that was refused: whether most_number_digits is the only reason.
  bool is_too_long(std::string_view cell) const;

  const Spelling& spelling() const { return spelling_; }
  // Whether a word for a missing value, such as -9999, may look like a number.
  bool has_missing_like_number() const { return missing_like_number_; }

 private:
  enum class Outcome { number, malformed, too_long };
  Outcome parse_any(std::string_view cell, Arena& arena, Number& out) const;
  bool parse_unusual(std::string_view cell, Arena& arena, Number& out) const;
  // The quick readers take -9999 for a number, whatever the spelling says.
  void blank_missing(std::span<const std::string_view> cells, Number* out) const;

  Spelling spelling_;
  bool missing_like_number_ = false;
};

// Reads what print() wrote, however long, from text that need not be padded. Nothing if it is damaged.
std::optional<Number> parse_printed(std::string_view text, Arena& arena);

}  // namespace fanfold
