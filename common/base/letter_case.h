#pragma once

#include <string>
#include <string_view>

#include "base/buffer.h"

// Of text as base/text.h describes it. These append to `out`.
namespace fanfold {

// Texts that differ only in case or Unicode form fold to the same bytes, in NFC.
void fold_case(std::string_view text, Buffer& out);
void to_lower(std::string_view text, Buffer& out);
void to_upper(std::string_view text, Buffer& out);

std::string fold_case(std::string_view text);

}  // namespace fanfold
