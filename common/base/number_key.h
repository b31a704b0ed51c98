#pragma once

#include <string_view>

#include "base/number.h"

namespace fanfold {

// No encoded number starts with a byte above this, or with 0, which leaves room for other kinds of key.
inline constexpr uint8_t last_number_tag = 0xF0;

// Appends bytes that sort as the numbers do, missing first, and are the same for equal numbers. None is a
// prefix of another, so more may follow them.
void encode_number(Number number, Buffer& out);
// Takes one such number off the front of `bytes`, or throws Malformed.
Number decode_number(std::string_view& bytes, Arena& arena);

}  // namespace fanfold
