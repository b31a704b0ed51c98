#pragma once

#include <string>

#include "expr/program.h"

namespace fanfold::expr {

Test is_among(Texts texts, const std::vector<std::string>& list);
Test is_among(Numbers numbers, const std::vector<Number>& list);
Test is_among(Dates dates, std::vector<Period> list);

}  // namespace fanfold::expr
