#pragma once

#include "expr/program.h"
#include "expr/syntax.h"
#include "table/typed_values.h"

namespace fanfold::expr {

Test compare_numbers(Numbers left, Relation relation, Number right);
Test compare_numbers(Numbers left, Relation relation, Numbers right);
Test compare_dates(Dates left, Relation relation, Period right);
Test compare_texts(Texts left, Relation relation, std::string right);

// Cells whose kind no literal gives.
struct Untyped {
  Texts texts;
  TypedValues reader;
};
// Row by row: as numbers or dates where both are, else as text.
Test compare_cells(Untyped left, Relation relation, Untyped right);

}  // namespace fanfold::expr
