#pragma once

#include <string>

#include "base/regex.h"
#include "expr/program.h"
#include "table/typed_values.h"

namespace fanfold::expr {

Texts column_texts(size_t column);
Texts constant_text(std::string text);
Texts file_names();
Numbers constant_number(Number number);

Numbers as_numbers(Texts texts, TypedValues reader, bool refuse_infinite);
Dates as_dates(Texts texts, TypedValues reader);
Texts as_texts(Numbers numbers, char point);

// From left to right, with one of + - * / in `operators` for each operand but the first.
Numbers arithmetic(std::vector<Numbers> operands, std::string operators);

Numbers length(Texts texts);
Texts converted(Texts texts, void (*convert)(std::string_view, Buffer&));
// `count` may be null, for all the rest.
Texts substring(Texts texts, Numbers from, Numbers count);
// `with` is as Regex::replace_all takes it.
Texts replaced(Texts texts, Regex regex, std::string with);
// These replacements come from the data, so nothing in them is special.
Texts replaced(Texts texts, Regex regex, Texts with);

}  // namespace fanfold::expr
