#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/regex.h"
#include "base/text_needle.h"
#include "expr/text_key.h"

namespace fanfold::expr {

enum class Place { anywhere, start, end, whole };

// A small input is done sooner than the shortcuts are prepared.
inline constexpr size_t cells_before_preparing = 256;

// A pattern that is only text, perhaps anchored.
struct PlainPattern {
  std::string text;
  Place place;
};
std::optional<PlainPattern> as_plain(const Regex& regex);

// Runs a regular expression over padded cells, for one thread. A call to RE2 costs as much as the rest of a
// row's work ten times over, so it is spared where the cell lacks a required literal or was seen before, and
// short cells that seldom match are searched together, as the lines of one text.
class Matcher {
 public:
  explicit Matcher(Regex regex) : regex_(std::move(regex)) {}

  // Sets matches[i] for cells[i].
  void search(std::span<const std::string_view> cells, bool* matches);
  // Quick, and never false for a cell that matches.
  bool may_match(std::string_view cell);
  // Once they are prepared: one of these is in any match, unless there are none.
  std::span<const Needle> needles() const { return needles_; }
  const Regex& regex() const { return regex_; }

 private:
  struct Seen {
    TextKey cell;
    bool matches = false;
  };

  struct Line {
    uint32_t cell;
    uint32_t end;  // just past its line feed
  };

  void prepare_needles();
  void remember(std::string_view cell, bool matches);
  void search_lines(std::span<const std::string_view> cells, bool* matches);

  Regex regex_;
  size_t cells_ = 0;
  std::vector<Needle> needles_;
  bool has_short_needle_ = false;  // which rules out too few cells to pay among lines
  std::vector<Seen> seen_;
  size_t batches_ = 0;
  bool cache_pays_ = false;
  bool uses_seen_ = false;
  std::optional<Regex> line_regex_;
  Buffer joined_;
  std::vector<Line> lines_;
  // Of the cells that RE2 saw lately.
  size_t searched_ = 0;
  size_t matched_ = 0;
};

}  // namespace fanfold::expr
