#include <cstdlib>
#include <ctime>

#include "base/date.h"
#include "base/error.h"
#include "base/number_key.h"
#include "base/number_parser.h"
#include "base/number_printing.h"
#include "targets.h"

namespace fanfold::fuzz {
namespace {

bool is_usable(const Spelling& spelling) {
  try {
    spelling.check();
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

void compare_with_strtod(const std::string& text, const NumberParser& parser, Arena& arena) {
  if (text.empty() || text.find_first_not_of("0123456789+-.eE") != text.npos) return;
  char* end = nullptr;
  const long double expected = std::strtold(text.c_str(), &end);
  const std::string_view cell = arena.copy(text);
  Number found;
  if (!parser.parse(cell, arena, found))
    return require(*end != '\0' || parser.is_too_long(cell), "it is a number");
  require(*end == '\0' && std::strtold(to_string(found).c_str(), nullptr) == expected,
          "its value is strtod's");
}

// `format` has only fields that strptime and timegm read as we do.
void compare_with_strptime(const std::string& text, const std::string& format, Date found) {
  std::tm fields{};
  const char* end = strptime(text.c_str(), format.c_str(), &fields);
  if (end == nullptr || *end != '\0') return require(parse_period(text).has_value(), "it is a date");
  fields.tm_sec = std::min(fields.tm_sec, 59);
  require(timegm(&fields) == found.seconds, "the instant is timegm's");
}

}  // namespace

// A thousands mark, then cells, one a line.
void number(std::string_view bytes) {
  const std::string mark = take_line(bytes);
  const Spelling spelling{{}, mark == "." || mark == " ", mark, {}};
  if (!is_usable(spelling)) return;
  const NumberParser parser(spelling);
  Arena arena;
  std::vector<std::string_view> cells;
  while (!bytes.empty()) cells.push_back(arena.copy(take_line(bytes)));
  std::vector<Number> numbers(cells.size());
  const size_t parsed = parser.parse(cells, arena, numbers.data());
  Number previous(1);
  for (size_t at = 0; at < cells.size() && at <= parsed; ++at) {
    if (mark.empty()) compare_with_strtod(std::string(cells[at]), parser, arena);
    Number alone;
    require(parser.parse(cells[at], arena, alone) == (at < parsed), "a column stops at the first bad cell");
    if (at == parsed) break;
    const std::string printed = to_string(alone);
    require(to_string(numbers[at]) == printed, "a cell reads the same in a column");
    Buffer key;
    encode_number(alone, key);
    std::string_view encoded = key.view();
    require(to_string(decode_number(encoded, arena)) == printed && encoded.empty(), "its key decodes");
    if (alone.is_missing() || alone.is_infinite()) continue;
    require(compare(subtract(add(alone, previous, arena), previous, arena), alone) == 0, "sums are exact");
    require(divide(previous, alone, arena).is_missing() == alone.is_zero(), "all but zero divide");
    previous = alone;
  }
}

// A format, which may be empty, then cells, one a line.
void date(std::string_view bytes) {
  const Spelling spelling{{}, false, {}, take_line(bytes)};
  if (!is_usable(spelling)) return;
  const std::string& format = spelling.date_format;
  std::string fields;
  for (size_t at = format.find('%'); at != format.npos; at = format.find('%', at + 1))
    fields += format[at + 1];
  std::ranges::sort(fields);
  const DateParser parser(spelling);
  Arena arena;
  while (!bytes.empty()) {
    const std::string text = take_line(bytes);
    Date found{};
    const bool is_date = parser.parse(arena.copy(text), found);
    const std::optional<Period> period = parser.period(text);
    if (is_date && found.is_missing()) continue;
    if (format.empty()) require(is_date == period.has_value(), "cells and literals have one grammar");
    if (!is_date) continue;
    require(!period || (period->first == found && found < period->end),
            "a literal's period starts at its date");
    if (fields == "Ydm" || fields == "HMSYdm") compare_with_strptime(text, format, found);
    if (format.empty() && text.size() == 10 && text[4] == '-') compare_with_strptime(text, "%Y-%m-%d", found);
  }
}

}  // namespace fanfold::fuzz
