#pragma once

#include <string>
#include <string_view>

#include "base/number.h"

// What lies behind Number when 128 bits are too few. All operands are finite.
namespace fanfold::big {

int compare(Number a, Number b);
Number add(Number a, Number b, Arena& arena);
Number multiply(Number a, Number b, Arena& arena);
Number divide(Number a, Number b, Arena& arena);

Number from_digits(bool negative, std::string_view digits, int32_t exponent, Arena& arena);
// Of the coefficient, without its sign.
std::string digits(Number number);

}  // namespace fanfold::big
