#include "expr/matcher.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"

namespace fanfold::expr {
namespace {

constexpr size_t seen_size = 4096;
// Beyond this, the call is the smaller part of a search.
constexpr size_t longest_line = 100;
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
  if (regex.ignores_case() || !is_valid_utf8(pattern)) return std::nullopt;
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

void Matcher::prepare_needles() {
  std::string letters;
  for (const std::string& literal : regex_.required_literals()) {
    const std::string_view run = longest_ascii_run(literal);
    if (run.empty()) return needles_.clear();
    needles_.emplace_back(run, true);
    has_short_needle_ |= run.size() < 3;
    letters += run;
  }
  if (!may_fold_beyond_ascii(regex_)) return;
  if (letters.find('k') != letters.npos) needles_.emplace_back("\u212A");  // Kelvin
  if (letters.find('s') != letters.npos) needles_.emplace_back("\u017F");  // long s
}

bool Matcher::may_match(std::string_view cell) {
  if (++cells_ == cells_before_preparing) prepare_needles();
  return needles_.empty() ||
         std::ranges::any_of(needles_, [cell](const Needle& needle) { return needle.is_in(cell); });
}

void Matcher::search(std::span<const std::string_view> cells, bool* matches) {
  if (seen_.empty() && cells_ >= cells_before_preparing) {
    seen_.resize(seen_size);
    line_regex_ = regex_.for_lines();
  }
  // A match among lines costs as much as two or three searches of one cell.
  const bool joins = line_regex_ && 4 * matched_ < searched_;
  searched_ -= searched_ / 4;
  matched_ -= matched_ / 4;
  // Where few cells were seen before, the cache rests, but for two batches now and then.
  uses_seen_ = !seen_.empty() && (cache_pays_ || batches_++ % 32 < 2);
  size_t hits = 0;
  joined_.clear();
  lines_.clear();
  for (uint32_t i = 0; i < cells.size(); ++i) {
    const std::string_view cell = cells[i];
    if (uses_seen_ && cell.size() <= TextKey::longest) {
      const TextKey key = TextKey::of(cell);
      const Seen& seen = seen_[key.hash() % seen_size];
      matches[i] = seen.matches;
      hits += seen.cell == key;
      if (seen.cell == key) continue;
    }
    matches[i] = false;
    const bool is_line = joins && cell.size() <= longest_line;
    if ((is_line && has_short_needle_) || may_match(cell)) {
      ++searched_;
      // Bytes beyond ASCII, which may be invalid, are below zero.
      if (is_line && !any_byte(cell, [](Bytes bytes) { return bytes <= '\n'; })) {
        joined_.set_end(store(copy_padded(joined_.room(cell.size() + 1), cell.data(), cell.size()), '\n'));
        lines_.push_back({i, static_cast<uint32_t>(joined_.size())});
        continue;
      }
      matches[i] = regex_.search(cell);
      matched_ += matches[i];
    }
    remember(cell, matches[i]);
  }
  cache_pays_ = 4 * hits >= cells.size();
  if (!lines_.empty()) search_lines(cells, matches);
}

void Matcher::search_lines(std::span<const std::string_view> cells, bool* matches) {
  const std::string_view text = joined_.view().substr(0, joined_.size() - 1);
  size_t match = line_regex_->find(text, 0);
  for (const Line line : lines_) {
    if (match < line.end) {
      matches[line.cell] = true;
      ++matched_;
      if (line.end <= text.size()) match = line_regex_->find(text, line.end);
    }
    remember(cells[line.cell], matches[line.cell]);
  }
}

void Matcher::remember(std::string_view cell, bool matches) {
  if (!uses_seen_ || cell.size() > TextKey::longest) return;
  const TextKey key = TextKey::of(cell);
  seen_[key.hash() % seen_size] = {key, matches};
}

}  // namespace fanfold::expr
