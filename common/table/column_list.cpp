#include "table/column_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "base/error.h"
#include "base/regex.h"
#include "base/text.h"
#include "table/plain_row.h"

namespace fanfold {
namespace {

// The length of the quoted name or /pattern/ at the start of `text`, or 0.
size_t enclosed_length(std::string_view text) {
  if (text.starts_with('"')) {
    size_t end = text.find('"', 1);
    while (end != text.npos && text.substr(end + 1).starts_with('"')) end = text.find('"', end + 2);
    return end + 1;
  }
  if (!text.starts_with('/')) return 0;
  for (size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
    if (text[at] == '/') return at + 1;
  }
  return 0;
}

// The offsets of `mark` outside quoted names and patterns.
std::vector<size_t> find_outside(std::string_view text, char mark) {
  std::vector<size_t> found;
  bool at_start = true;
  for (size_t at = 0; at < text.size(); ++at) {
    if (const size_t length = at_start ? enclosed_length(text.substr(at)) : 0; length > 0) at += length - 1;
    if (text[at] == mark) found.push_back(at);
    at_start = text[at] == ',' || text[at] == '=' || text[at] == '-' || (at_start && text[at] == ' ');
  }
  return found;
}

bool is_quoted(std::string_view text) {
  return text.starts_with('"') && enclosed_length(text) == text.size();
}

std::string name_in(std::string_view text) {
  text = Dialect().trim(text);
  return is_quoted(text) ? split_list(text)[0] : std::string(text);
}

std::optional<size_t> position_in(std::string_view text) {
  if (text.starts_with('$')) text.remove_prefix(1);
  return whole_number<size_t>(text);
}

class Chooser {
 public:
  Chooser(const Header& header, Renaming renaming) : header_(header), renaming_(renaming) {}

  void add_item(std::string_view item) {
    item = Dialect().trim(item);
    if (item.empty()) throw UsageError("a column list has an empty item");
    const bool is_name = !header_.absent() && is_single(item);
    if (!is_name && (add_renamed(item) || add_matching(item) || add_range(item))) return;
    const size_t column = single(item);
    chosen.push_back({column, header_.absent() ? name_in(item) : header_.name(column)});
  }

  std::vector<ChosenColumn> chosen;

 private:
  bool is_single(std::string_view text) const {
    return position_in(text) || !header_.matches(name_in(text)).empty();
  }

  size_t single(std::string_view text) const {
    const std::optional<size_t> position = position_in(text);
    if (!position) return header_.find(name_in(text));
    const std::vector<size_t> named = header_.matches(text);
    if (named.empty() || header_.absent()) return header_.at_position(*position);
    const bool is_position = *position >= 1 && *position <= header_.size();
    if (is_position && named != std::vector{*position - 1}) {
      throw UsageError(fmt::format("{} is both a position and the name of column {}", text, named[0] + 1),
                       fmt::format("write '\"{}\"' for the name, or '{}{}' for the position", text,
                                   text[0] == '$' ? "" : "$", *position));
    }
    return header_.find(text);
  }

  bool add_renamed(std::string_view item) {
    const std::vector<size_t> signs = find_outside(item, '=');
    if (renaming_ == Renaming::refused || signs.empty() || signs[0] == 0) return false;
    Chooser old(header_, Renaming::refused);
    old.add_item(item.substr(signs[0] + 1));
    if (old.chosen.size() != 1)
      throw UsageError(fmt::format("{} gives one name to several columns", excerpt(item)));
    chosen.push_back({old.chosen[0].column, name_in(item.substr(0, signs[0])), true});
    return true;
  }

  bool add_matching(std::string_view item) {
    const size_t length = item[0] == '/' ? enclosed_length(item) : 0;
    if (length == 0 || (length < item.size() && item.substr(length) != "i")) return false;
    const Regex pattern(std::string(item.substr(1, length - 2)), length < item.size());
    const size_t before = chosen.size();
    for (size_t column = 0; column < header_.size(); ++column) {
      Arena padded;
      if (header_.absent() || pattern.search(padded.copy(header_.name(column)))) add(column);
    }
    if (chosen.size() == before) throw UsageError(fmt::format("no column's name matches {}", item));
    return true;
  }

  bool add_range(std::string_view item) {
    if (header_.absent() || item == "-") return false;
    std::optional<size_t> dash;
    for (const size_t at : find_outside(item, '-')) {
      const auto is_end = [&](std::string_view end) { return end.empty() || is_single(end); };
      if (!is_end(item.substr(0, at)) || !is_end(item.substr(at + 1))) continue;
      if (dash)
        throw UsageError(fmt::format("{} can be read as two ranges", excerpt(item)), "quote the two names");
      dash = at;
    }
    if (!dash) return false;
    const size_t first = *dash == 0 ? 0 : single(item.substr(0, *dash));
    const size_t last =
        *dash + 1 == item.size() ? std::max(first, header_.input_size() - 1) : single(item.substr(*dash + 1));
    for (size_t column = first; column != last; column += first < last ? 1 : -1) add(column);
    add(last);
    return true;
  }

  void add(size_t column) {
    if (chosen.size() == max_columns)
      throw UsageError(fmt::format("a list has over {} columns", max_columns));
    chosen.push_back({column, header_.name(column)});
  }

  const Header& header_;
  Renaming renaming_;
};

}  // namespace

std::vector<ChosenColumn> choose_columns(const std::vector<std::string>& lists, const Header& header,
                                         Renaming renaming) {
  Chooser chooser(header, renaming);
  for (const std::string_view list : lists) {
    size_t start = 0;
    for (const size_t comma : find_outside(list, ',')) {
      chooser.add_item(list.substr(start, comma - start));
      start = comma + 1;
    }
    chooser.add_item(list.substr(start));
  }
  return std::move(chooser.chosen);
}

std::vector<size_t> numbers_of(const std::vector<ChosenColumn>& chosen) {
  std::vector<size_t> numbers(chosen.size());
  std::ranges::transform(chosen, numbers.begin(), &ChosenColumn::column);
  return numbers;
}

void refuse_name_clashes(const std::vector<ChosenColumn>& output) {
  if (std::ranges::none_of(output, &ChosenColumn::renamed)) return;
  std::unordered_map<std::string_view, size_t> uses;
  for (const ChosenColumn& column : output) ++uses[column.name];
  for (const ChosenColumn& column : output) {
    if (column.renamed && uses[column.name] > 1) {
      throw UsageError(fmt::format("the output would have two columns named {}", excerpt(column.name)),
                       "choose another name, or leave one of them out");
    }
  }
}

}  // namespace fanfold
