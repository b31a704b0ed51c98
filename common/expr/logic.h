#pragma once

#include "expr/program.h"

namespace fanfold::expr {

// A later test sees only the rows that the earlier ones left open, so it finds no fault in the others.
Test all_of(std::vector<Test> tests);
Test any_of(std::vector<Test> tests);
Test negation(Test test);

// `true` or `false`.
Texts truth_of(Test test);

}  // namespace fanfold::expr
