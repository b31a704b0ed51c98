#include "keyed/operands.h"

#include <algorithm>
#include <map>

namespace fanfold {
namespace {

Operand::Kind kind_needed(Function function) {
  if (function == Function::sum || function == Function::mean) return Operand::Kind::finite;
  return function == Function::min || function == Function::max ? Operand::Kind::ordered
                                                                : Operand::Kind::text;
}

// For the choice of a hint.
bool resembles_date(std::string_view value) {
  if (value.size() > 4 && value[value.size() - 4] == '.') return false;
  return std::ranges::count_if(value, [](char byte) { return byte == '/' || byte == '-' || byte == '.'; }) ==
         2;
}

}  // namespace

Operands::Operands(const BoundQuery& bound, const Header& header)
    : number_like_date_size_(bound.number_like_date_size) {
  std::map<size_t, Operand*> by_column;
  const auto use = [&](size_t column, Operand::Kind kind) {
    Operand*& operand = by_column[column];
    if (operand == nullptr) {
      operands_.push_back({column, kind, TypedValues("column " + header.label(column), bound.spelling)});
      operand = &operands_.back();
    }
    operand->kind = std::max(operand->kind, kind);
    return operand;
  };
  for (size_t index = 0; index < bound.measure_columns.size(); ++index) {
    const Function function = bound.query.measures[index].function;
    by_measure_.push_back(
        function == Function::count ? nullptr : use(bound.measure_columns[index], kind_needed(function)));
  }
  if (bound.weight_column) weight_ = use(*bound.weight_column, Operand::Kind::finite);
}

Selection Operands::read(Rows& rows, Selection selection) {
  order_ = rows.order();
  for (selection_ = selection;;) {
    for (Operand& operand : operands_) read_operand(operand, rows);
    if (rows.faults().empty()) return selection_;
    const size_t size = selection_.size();
    selection_ = rows.without_faults(selection_, kept_);
    if (selection_.size() == size || selection_.empty()) return selection_;
  }
}

void Operands::read_operand(Operand& operand, Rows& rows) const {
  operand.values.resize(selection_.size());
  rows.values(operand.column, selection_, operand.values.data());
  if (operand.kind == Operand::Kind::text) return;
  operand.numbers.resize(selection_.size());
  if (operand.kind == Operand::Kind::ordered) return read_ordered(operand, rows);
  operand.typed.numbers(rows, operand.values.data(), selection_, operand.numbers.data());
  operand.typed.refuse_infinite(rows, selection_, operand.numbers.data());
}

// A value such as 20240131 is both, and the other values of its group decide.
void Operands::read_ordered(Operand& operand, Rows& rows) const {
  const std::span<const std::string_view> values = operand.values;
  operand.dates.clear();
  const auto read_date = [&](size_t i) {
    Date date{};
    if (!operand.typed.date_parser().parse(values[i], date)) return false;
    operand.dates.resize(values.size(), Date::missing());
    operand.dates[i] = date;
    return true;
  };
  for (size_t i = 0; i < values.size(); ++i) {
    // No number has this shape, and finding that out from the number parser is slow.
    const bool is_plainly_date = values[i].size() >= 10 && values[i][4] == '-' && values[i][7] == '-';
    const size_t end = is_plainly_date ? i
                                       : i + operand.typed.number_parser().parse(
                                                 values.subspan(i), rows.arena(), &operand.numbers[i]);
    for (; i < end; ++i) {
      if (values[i].size() == number_like_date_size_) read_date(i);
    }
    if (i == values.size()) return;
    operand.numbers[i] = Number::missing();
    if (read_date(i)) continue;
    resembles_date(values[i]) ? operand.typed.fault_not_date(rows, selection_[i], values[i])
                              : operand.typed.fault_not_number(rows, selection_[i], values[i]);
  }
}

}  // namespace fanfold
