#pragma once

#include "base/spelling.h"
#include "expr/matcher.h"
#include "expr/program.h"

namespace fanfold::expr {

Test has_text(Texts texts, Place place, const std::string& part);
Test has_text(Texts texts, Place place, Texts parts);
Test matches(Texts texts, Regex regex);
Test is_missing(Texts texts, Spelling spelling);

}  // namespace fanfold::expr
