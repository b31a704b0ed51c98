#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/number.h"

namespace fanfold {

// Plain decimal without trailing zeros, `inf` or `-inf`; nothing for a missing number. With a point it is
// also the form in which to store a number, which parse_printed() reads back.
void print(Number number, Buffer& out, char point = '.');
std::string_view print(Number number, Arena& arena, char point = '.');
void print(std::span<const Number> numbers, Arena& arena, char point, std::string_view* out);
std::string to_string(Number number, char point = '.');

// The digits of a finite number's coefficient, without zeros at either end.
class SignificantDigits {
 public:
  explicit SignificantDigits(Number number);
  SignificantDigits(const SignificantDigits&) = delete;

  // Padded, and empty for zero.
  std::string_view digits() const { return digits_; }
  // How many of them come before the point: it may be more than there are, or below zero.
  int32_t whole_digits() const { return whole_digits_; }

 private:
  std::array<char, 40 + padding> narrow_;
  Buffer big_;
  std::string_view digits_;
  int32_t whole_digits_ = 0;
};

}  // namespace fanfold
