#include "base/spelling.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace fanfold {
namespace {

// With %M mistaken for %m, strptime would put every date in January.
void check_date_fields(std::string fields) {
  const auto has = [&](std::string_view any) { return fields.find_first_of(any) != fields.npos; };
  const char* const hint = "%m is the month and %M the minute";
  if (has("de") && !has("mbBh")) throw UsageError("--date-format has a day, but no month", hint);
  if (has("M") && !has("HIkl")) throw UsageError("--date-format has a minute, but no hour", hint);
  std::erase_if(fields, [](char field) { return field == '%' || field == 'n' || field == 't'; });
  std::ranges::sort(fields);
  if (const auto twice = std::ranges::adjacent_find(fields); twice != fields.end())
    throw UsageError(fmt::format("--date-format has %{} twice", *twice), hint);
}

void check_date_format(std::string_view format) {
  std::string fields;
  for (size_t at = format.find('%'); at != format.npos; at = format.find('%', at + 1)) {
    at = format.find_first_not_of(date_field_flags, at + 1);
    if (at == format.npos) throw UsageError("--date-format ends in the middle of a % field");
    // strptime reads %Z and the ISO week, and then ignores them.
    if (std::string_view("aAbBcCdDefFhHIjklmMnprRsStTuUwWxXyYz%").find(format[at]) == format.npos) {
      throw UsageError(fmt::format("--date-format cannot use %{}", format[at]),
                       format[at] == 'Z' ? "%z reads an offset such as +0100; write UTC as it stands" : "");
    }
    fields += format[at];
  }
  if (!format.empty() && fields.empty()) {
    throw UsageError("--date-format has no % field", "31/01/2024 is %d/%m/%Y");
  }
  check_date_fields(std::move(fields));
}

}  // namespace

bool Spelling::means_missing(std::string_view text) const {
  const auto is = [text](std::string_view word) {
    return text.size() == word.size() && equal_ignoring_ascii_case(text, word);
  };
  if (text.empty()) return true;
  if (ascii_lower(text[0]) == 'n' && (is("na") || is("n/a") || is("nan") || is("null"))) return true;
  return std::ranges::any_of(missing, is);
}

void Spelling::check() const {
  if (character_count(thousands) > 1 || thousands.find_first_of("0123456789+-eE") != thousands.npos) {
    throw UsageError("--thousands takes one character that is not part of a number");
  }
  if (thousands == std::string(1, point())) {
    throw UsageError(fmt::format("\"{}\" cannot mark both thousands and the fraction", thousands),
                     decimal_comma ? "1.234,5 takes --decimal-comma --thousands ." : "add --decimal-comma");
  }
  check_date_format(date_format);
}

}  // namespace fanfold
