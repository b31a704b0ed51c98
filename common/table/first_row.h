#pragma once

#include <string>
#include <string_view>

namespace fanfold {

// A reader learns the separator and the header from a table's first row, so that row needs more quotes than
// the others. Takes it off the front of `rows`, which a CellWriter wrote, and returns it with those quotes.
std::string take_guarded_first_row(std::string_view& rows, char separator, bool keeps_spaces = false);

// Whether the file that starts with `text` has these names in its first row, however they are quoted.
bool starts_with_header(std::string_view text, std::string_view header_row, char separator);
// For a job that writes no header: whether that first row is as wide as `row`, and is not the job's names, in
// `unwritten_header`, in another order. Either may be empty.
bool starts_alike(std::string_view text, std::string_view row, std::string_view unwritten_header,
                  char separator);

}  // namespace fanfold
