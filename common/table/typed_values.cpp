#include "table/typed_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/number_printing.h"
#include "base/text.h"
#include "table/kernels.h"

namespace fanfold {
namespace {

// A hint may be pasted into a shell, where the data in it must stay text.
std::string shell_word(std::string_view text) {
  const auto is_plain = [](char byte) {
    return is_digit(byte) || is_ascii_letter(byte) ||
           std::string_view("-+_.,/").find(byte) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string word = "'";
  for (const char byte : text) word += byte == '\'' ? "'\\''" : std::string(1, byte);
  return word + "'";
}

std::string missing_hint(std::string_view cell) {
  constexpr size_t longest_spelling = 30;
  if (cell.size() > longest_spelling || cell.find_first_of(",\"") != cell.npos) {
    return "--na names more spellings of a missing value";
  }
  return fmt::format("--na {} counts it as missing", shell_word(cell));
}

// Names each spelling under which the cell is a number, and the number that it is then.
std::string spelling_hint(std::string_view cell, const Spelling& given, Arena& arena) {
  std::string hint;
  const auto offer = [&](bool decimal_comma, std::string_view thousands) {
    Number number;
    if (!NumberParser({{}, decimal_comma, std::string(thousands), {}}).parse(cell, arena, number))
      return false;
    std::string options = decimal_comma ? "--decimal-comma " : "";
    if (!thousands.empty()) options += fmt::format("--thousands {} ", shell_word(thousands));
    if (given.decimal_comma && !decimal_comma) options += "without --decimal-comma ";
    hint += fmt::format("{}{}{}reads it as {}", hint.empty() ? "" : "; ", options,
                        thousands.empty() && !decimal_comma ? "it " : "", to_string(number));
    return true;
  };
  for (const bool decimal_comma : {false, true}) {
    if (offer(decimal_comma, "")) continue;
    for (const std::string_view mark :
         {decimal_comma ? "." : ",", " ", "'", "_", "\u00A0", "\u202F", "\u2019"}) {
      if (cell.find(mark) == cell.npos || !offer(decimal_comma, mark)) continue;
      if (mark != "," && mark != ".") return hint;
    }
  }
  return hint;
}

// The usual local formats in which the cell is a date.
std::string fitting_date_formats(std::string_view cell) {
  static const auto parsers = [] {
    std::vector<std::pair<std::string, DateParser>> made;
    for (const char* day :
         {"%d/%m/", "%m/%d/", "%d.%m.", "%d-%m-", "%m-%d-", "%d %b ", "%d-%b-", "%b %d, "}) {
      for (const char* year : {"%Y", "%y"}) {
        for (const char* time : {"", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"}) {
          const std::string format = std::string(day) + year + time;
          made.emplace_back(format, Spelling{{}, false, {}, format});
        }
      }
    }
    return made;
  }();
  std::string formats;
  for (const auto& [format, parser] : parsers) {
    if (Date date{}; parser.parse(cell, date))
      formats += (formats.empty() ? "" : " or ") + shell_word(format);
  }
  return formats;
}

}  // namespace

TypedValues::TypedValues(std::string subject, const Spelling& spelling)
    : subject_(std::move(subject)), number_parser_(spelling), date_parser_(spelling) {}

void TypedValues::numbers(Rows& rows, const std::string_view* cells, Selection selection, Number* out) const {
  const size_t start =
      number_parser_.has_missing_like_number()
          ? 0
          : kernels().parse_short_numbers({cells, selection.size()}, number_parser_.spelling().point(), out);
  for (size_t i = start;; ++i) {
    i += number_parser_.parse({cells + i, selection.size() - i}, rows.arena(), out + i);
    if (i == selection.size()) return;
    fault_not_number(rows, selection[i], cells[i]);
    out[i] = Number::missing();
  }
}

void TypedValues::dates(Rows& rows, const std::string_view* cells, Selection selection, Date* out) const {
  for (size_t i = 0;; ++i) {
    i += date_parser_.parse({cells + i, selection.size() - i}, out + i);
    if (i == selection.size()) return;
    fault_not_date(rows, selection[i], cells[i]);
    out[i] = Date::missing();
  }
}

void TypedValues::refuse_infinite(Rows& rows, Selection selection, Number* numbers) const {
#pragma GCC unroll 4
  for (size_t i = 0; i < selection.size(); ++i) {
    if (!numbers[i].is_infinite()) continue;
    const std::string word = to_string(numbers[i]);
    rows.fault(selection[i], fmt::format("{}: {} cannot be used in arithmetic", subject_, word),
               missing_hint(word));
    numbers[i] = Number::missing();
  }
}

void TypedValues::fault_not_number(Rows& rows, uint32_t row, std::string_view cell) const {
  if (number_parser_.is_too_long(cell)) {
    rows.fault(row,
               fmt::format("{}: {} is past the limit of {} digits on either side of the point", subject_,
                           excerpt(cell), most_number_digits),
               missing_hint(cell));
    return;
  }
  std::string hint;
  if (cell.size() <= 40 && std::ranges::any_of(cell, is_digit)) {
    hint = spelling_hint(cell, number_parser_.spelling(), rows.arena());
    if (hint.empty())
      hint = missing_hint(cell) + "; in an expression, replace(x, /re/, s) mends a unit or a sign";
  }
  rows.fault(row, fmt::format("{}: {} is not a number", subject_, excerpt(cell)),
             hint.empty() ? missing_hint(cell) : hint);
}

void TypedValues::fault_not_date(Rows& rows, uint32_t row, std::string_view cell) const {
  const std::string& format = number_parser_.spelling().date_format;
  std::string hint = missing_hint(cell);
  if (std::ranges::any_of(cell, is_digit)) {
    // Of a batch's faults only the earliest has its hint shown.
    const bool is_earliest =
        std::ranges::all_of(rows.faults(), [&](const RowFault& fault) { return fault.row > row; });
    const std::string fitting = is_earliest ? fitting_date_formats(cell) : "";
    hint = !fitting.empty() ? fmt::format("--date-format {} reads it", fitting)
           : format.empty() ? "--date-format says how dates are written, as in %d/%m/%Y; " + hint
                            : fmt::format("--date-format is {}; {}", shell_word(format), hint);
  }
  rows.fault(row, fmt::format("{}: {} is not a date", subject_, excerpt(cell)), hint);
}

}  // namespace fanfold
