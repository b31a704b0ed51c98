#include "expr/matcher.h"

#include <algorithm>

#include "base/text.h"

namespace fanfold::expr {
namespace {

// A small input is done sooner than the shortcuts are prepared.
constexpr size_t cells_before_preparing = 256;
constexpr size_t seen_size = 4096;
constexpr std::string_view special = "\\^$.|?*+()[]{}";

std::string_view longest_ascii_run(std::string_view text) {
  std::string_view longest;
  for (size_t start = 0, at = 0; at <= text.size(); ++at) {
    if (at < text.size() && (text[at] & 0x80) == 0) continue;
    if (at - start > longest.size()) longest = text.substr(start, at - start);
    start = at + 1;
  }
  return longest;
}

// Whether an ASCII letter of a required literal may stand for a character beyond ASCII.
bool may_fold_beyond_ascii(const Regex& regex) {
  const auto has = [&](std::string_view part) { return regex.pattern().find(part) != std::string::npos; };
  return regex.ignores_case() || !is_ascii(regex.pattern()) ||
         std::ranges::any_of(std::array{"(?", "\\x", "\\p", "\\P", "\\5"}, has);
}

}  // namespace

std::optional<PlainPattern> as_plain(const Regex& regex) {
  std::string_view pattern = regex.pattern();
  if (regex.ignores_case() || valid_utf8_prefix(pattern) != pattern.size()) return std::nullopt;
  const bool at_start = pattern.starts_with('^');
  std::string text;
  for (size_t at = at_start; at < pattern.size(); ++at) {
    if (pattern.substr(at) == "$") return PlainPattern{text, at_start ? Place::whole : Place::end};
    if (pattern[at] == '\\') {
      if (special.find(pattern.at(++at)) == special.npos && pattern[at] != '/') return std::nullopt;
    } else if (special.find(pattern[at]) != special.npos) {
      return std::nullopt;
    }
    text += pattern[at];
  }
  return PlainPattern{text, at_start ? Place::start : Place::anywhere};
}

void Matcher::prepare() {
  seen_.resize(seen_size);
  std::string letters;
  for (const std::string& literal : regex_.required_literals()) {
    const std::string_view run = longest_ascii_run(literal);
    if (run.empty()) return needles_.clear();
    needles_.emplace_back(run, true);
    letters += run;
  }
  if (!may_fold_beyond_ascii(regex_)) return;
  if (letters.find('k') != letters.npos) needles_.emplace_back("\u212A");  // Kelvin
  if (letters.find('s') != letters.npos) needles_.emplace_back("\u017F");  // long s
}

bool Matcher::may_match(std::string_view cell) {
  if (++cells_ == cells_before_preparing) prepare();
  return needles_.empty() ||
         std::ranges::any_of(needles_, [cell](const Needle& needle) { return needle.is_in(cell); });
}

bool Matcher::search(std::string_view cell) {
  if (seen_.empty() || cell.size() > TextKey::longest) return may_match(cell) && regex_.search(cell);
  const TextKey key = TextKey::of(cell);
  Seen& seen = seen_[key.hash() % seen_size];
  if (seen.cell != key) seen = {key, may_match(cell) && regex_.search(cell)};
  return seen.matches;
}

bool Matcher::replace_all(std::string_view cell, std::string_view with, Buffer& out) {
  if (!may_match(cell)) return false;
  if (!plain_ || plain_->place != Place::anywhere || plain_->text.empty() || with.find('\\') != with.npos) {
    regex_.replace_all(cell, with, out);
    return true;
  }
  for (size_t at; (at = cell.find(plain_->text)) != cell.npos; cell.remove_prefix(at + plain_->text.size())) {
    out.append(cell.substr(0, at));
    out.append(with);
  }
  out.append(cell);
  return true;
}

}  // namespace fanfold::expr
