#include "job/derivation.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "io/path.h"

namespace fanfold {
namespace {

struct Addition {
  std::string name;
  std::string_view expression;
};

Addition split_addition(std::string_view text) {
  const Dialect spaces;
  const std::string_view start = spaces.trim(text);
  const bool is_quoted = start.starts_with('`') || start.starts_with('"');
  const size_t name_end = is_quoted ? start.find(start[0], 1) : 0;
  const size_t sign = start.find('=', name_end);
  if (sign == start.npos || sign == 0 || start.substr(sign).starts_with("==")) {
    throw UsageError(fmt::format("--add takes NAME=EXPR, not {}", excerpt(text)));
  }
  return {std::string(is_quoted ? start.substr(1, name_end - 1) : spaces.trim(start.substr(0, sign))),
          start.substr(sign + 1)};
}

}  // namespace

Derivation::Derivation(Header header, const Recipe& recipe, const Spelling& spelling)
    : header_(std::move(header)), inverted_(recipe.inverted) {
  for (const std::string& text : recipe.conditions)
    conditions_.emplace_back(text, header_, spelling, Use::condition);
  for (const std::string& text : recipe.additions) {
    Addition addition = split_addition(text);
    additions_.emplace_back(addition.expression, header_, spelling, Use::value);
    header_.add(std::move(addition.name));
  }
  const auto is_beyond_ascii = [](const std::string& text) { return !is_ascii(text) && is_valid_utf8(text); };
  has_non_ascii_text_ = std::ranges::any_of(recipe.conditions, is_beyond_ascii) ||
                        std::ranges::any_of(recipe.additions, is_beyond_ascii);
}

void Derivation::add_columns_read(std::vector<size_t>& columns) const {
  for (const auto* expressions : {&conditions_, &additions_}) {
    for (const Expression& expression : *expressions) {
      columns.insert(columns.end(), expression.columns().begin(), expression.columns().end());
    }
  }
}

size_t Derivation::regex_count() const {
  size_t count = 0;
  for (const auto* expressions : {&conditions_, &additions_}) {
    for (const Expression& expression : *expressions) count += expression.regex_count();
  }
  return count;
}

// An added column or a replace() may hold a copy of the batch, and a regular expression has its caches.
size_t Derivation::memory_for_each_thread(size_t block_size) const {
  return (additions_.size() + regex_count()) * 2 * block_size;
}

Derivation::Worker::Worker(const Derivation& derivation, size_t regex_memory) : derivation_(derivation) {
  const size_t for_each = regex_memory / std::max<size_t>(derivation.regex_count(), 1);
  for (const Expression& condition : derivation.conditions_) conditions_.emplace_back(condition, for_each);
  for (const Expression& addition : derivation.additions_) additions_.emplace_back(addition, for_each);
}

// Text is compared by its bytes, so "Zürich" matches nothing in a Latin-1 file. A file is judged by the first
// batch that is not ASCII.
void Derivation::Worker::check_encoding(const Rows& rows) {
  if (rows.filename() == checked_file_ || is_ascii(rows.source())) return;
  checked_file_ = rows.filename();
  if (is_valid_utf8(rows.source())) return;
  std::call_once(derivation_.encoding_noticed_, [&] {
    add_notice(fmt::format(
        "{} is not UTF-8, so the expression's text may fail to match; convert it, as with --encoding cp1252",
        shown_input(checked_file_)));
  });
}

Selection Derivation::Worker::apply(Rows& rows, Selection selection, uint32_t* out) {
  if (derivation_.has_non_ascii_text_) check_encoding(rows);
  const auto drop_faulty = [&] {
    if (!rows.faults().empty()) selection = rows.without_faults(selection, out);
  };
  for (Evaluator& condition : conditions_) {
    if (derivation_.inverted_) {
      uint32_t storage[Rows::max_size + 1];
      storage[condition.select(rows, selection, storage).size()] = UINT32_MAX;
      const uint32_t* next_held = storage;
      size_t kept = 0;
      for (const uint32_t row : selection) {
        const bool holds = row == *next_held;
        next_held += holds;
        out[kept] = row;
        kept += !holds;
      }
      selection = {out, kept};
    } else {
      selection = condition.select(rows, selection, out);
    }
    drop_faulty();
  }
  if (additions_.empty()) return selection;
  size_t column = derivation_.header_.input_size();
  for (Evaluator& addition : additions_) {
    std::string_view values[Rows::max_size];
    addition.compute(rows, selection, values);
    rows.set_values(column++, selection, values);
    drop_faulty();
  }
  return selection;
}

}  // namespace fanfold
