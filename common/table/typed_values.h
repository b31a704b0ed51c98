#pragma once

#include <string>
#include <string_view>

#include "base/date.h"
#include "base/number_parser.h"
#include "table/rows.h"

namespace fanfold {

// Reads the cells of one column as numbers or dates. A cell that is neither that nor missing is a fault of
// its row, and is read as missing. Threads may share one.
class TypedValues {
 public:
  // `subject` starts each fault's reason, as in "column hp".
  TypedValues(std::string subject, const Spelling& spelling);

  // These set out[i] from cells[i], of row selection[i]. Numbers last as long as the batch.
  void numbers(Rows& rows, const std::string_view* cells, Selection selection, Number* out) const;
  void dates(Rows& rows, const std::string_view* cells, Selection selection, Date* out) const;

  // For operands of arithmetic: each infinite number becomes a fault, and missing.
  void refuse_infinite(Rows& rows, Selection selection, Number* numbers) const;

  // For callers that do not know which kind a cell is.
  const NumberParser& number_parser() const { return number_parser_; }
  const DateParser& date_parser() const { return date_parser_; }
  void fault_not_number(Rows& rows, uint32_t row, std::string_view cell) const;
  void fault_not_date(Rows& rows, uint32_t row, std::string_view cell) const;

 private:
  std::string subject_;
  NumberParser number_parser_;
  DateParser date_parser_;
};

}  // namespace fanfold
