#include "table/header.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <optional>

#include "base/error.h"
#include "base/letter_case.h"
#include "base/text.h"
#include "table/dialect.h"

namespace fanfold {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char byte : a) {
    size_t diagonal = costs[0]++;
    for (size_t at = 0; at < b.size(); ++at) {
      const size_t cost = std::min({diagonal + (byte != b[at]), costs[at] + 1, costs[at + 1] + 1});
      diagonal = std::exchange(costs[at + 1], cost);
    }
  }
  return costs.back();
}

// How many lines lie above the first that has `name` between separators or quotes.
std::optional<uint64_t> lines_above(std::string_view text, const std::string& name) {
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(",;\t|\"\r\n", start), text.size());
    if (loose_name(text.substr(start, end - start)) == name) return count_line_ends(text.substr(0, start));
    start = end + 1;
  }
  return std::nullopt;
}

}  // namespace

std::string loose_name(std::string_view name) { return fold_case(Dialect().trim(name)); }

Header::Header(std::vector<std::string> names)
    : names_(std::make_shared<std::vector<std::string>>(std::move(names))), input_size_(size()) {}

void Header::add(std::string name) {
  if (names_.use_count() > 1) names_ = std::make_shared<std::vector<std::string>>(*names_);
  names_->push_back(std::move(name));
}

std::string Header::label(size_t column) const {
  return name(column).empty() ? std::to_string(column + 1) : name(column);
}

std::vector<size_t> Header::matches(std::string_view name) const {
  if (absent_) return {0};
  std::vector<size_t> found;
  for (size_t column = 0; column < size(); ++column) {
    if (names()[column] == name) found.push_back(column);
  }
  if (found.empty()) {
    const std::string loose = loose_name(name);
    for (size_t column = 0; column < size(); ++column) {
      if (loose_name(names()[column]) == loose) found.push_back(column);
    }
  }
  if (!found.empty() && found.back() >= input_size_) return {found.back()};
  return found;
}

size_t Header::find(std::string_view name) const {
  const std::vector<size_t> found = matches(name);
  if (found.empty()) throw UsageError(fmt::format("no column is named {}", excerpt(name)), hint_for(name));
  if (found.size() > 1) {
    throw UsageError(
        fmt::format("columns {} and {} are both named {}", found[0] + 1, found[1] + 1, excerpt(name)),
        fmt::format("choose one by its position: ${} or ${}", found[0] + 1, found[1] + 1));
  }
  return found[0];
}

size_t Header::at_position(size_t position) const {
  if (position == 0) throw UsageError("there is no column 0", "positions start at 1");
  if (absent_) return 0;
  if (position > size()) {
    throw UsageError(fmt::format("there is no column {}: the last is {}", position, size()),
                     "csvproject --list shows the columns");
  }
  return position - 1;
}

void Header::set_first_lines(std::string text, uint64_t line) {
  first_lines_ = std::move(text);
  first_line_ = line;
}

std::string Header::hint_for(std::string_view name) const {
  constexpr size_t compared = 64;
  const std::string loose = loose_name(name);
  const std::string* nearest = nullptr;
  size_t least = SIZE_MAX;
  for (const std::string& candidate : names()) {
    if (candidate.empty()) continue;
    const std::string other = loose_name(candidate).substr(0, compared);
    // A name that was cut short is nearer than one with a slip.
    const size_t distance = loose.size() > 1 && other.starts_with(loose)
                                ? 1
                                : 2 * edit_distance(loose.substr(0, compared), other);
    if (distance < least) nearest = &candidate;
    least = std::min(least, distance);
  }
  std::string hint = nearest == nullptr ? "the columns have no names: use positions, or --names"
                                        : fmt::format("the nearest is {}", excerpt(*nearest));
  if (nearest != nullptr && !is_valid_utf8(*nearest))
    hint += "; that is not UTF-8, and --encoding converts it";
  if (const auto above = lines_above(first_lines_, loose); above && *above > 0) {
    const uint64_t line = first_line_ + *above;
    hint += fmt::format("; line {} has that name, and --skip {} makes it the header", line, line - 1);
  }
  return hint;
}

}  // namespace fanfold
