#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "table/dialect.h"
#include "table/file_head.h"

// What a file's first rows say about its separator and its header.
namespace fanfold {

// The separator that a line such as `sep=;` names.
std::optional<char> separator_named_by(std::string_view line);

// The usual separators that split the row at `first_row`, as a string of them.
std::string splitting_separators(FileHead& head, size_t first_row, std::optional<char> quote);

// Whether the first rows have one width under `dialect`.
bool has_one_width(FileHead& head, size_t first_row, const Dialect& dialect);

// Whether a row could be a title: only one of its cells is filled.
bool looks_like_title(const PlainRow& row, const Dialect& dialect);

// Whether the next row, if there is one, has as many cells as the one at `first_row`.
bool next_row_fits(FileHead& head, size_t first_row, const Dialect& dialect);

// If the rows from `first_row` on are a title, where the header below them starts.
std::optional<size_t> header_below_title(FileHead& head, size_t first_row, const Dialect& dialect);

}  // namespace fanfold
