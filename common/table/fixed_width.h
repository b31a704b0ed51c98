#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "table/marks.h"

namespace fanfold {

struct FixedField {
  std::string name;
  size_t begin;  // from 0
  size_t end;
};

// Lines of fields at fixed places. They are turned into CSV, a line for a line, and then read like any.
class FixedWidth {
 public:
  FixedWidth(std::vector<FixedField> fields, bool counts_bytes, bool keep_spaces);

  std::vector<std::string> names() const;

  // Appends about `enough` bytes of CSV for the scanned lines from `start` on. Returns where it stopped.
  size_t convert(std::string_view lines, const Marks& marks, size_t start, size_t enough, Buffer& csv) const;

 private:
  void find_characters(std::string_view line, std::vector<size_t>& offsets) const;

  struct Cuts {
    size_t begin, end;  // indexes into places_
  };

  std::vector<FixedField> fields_;
  std::vector<size_t> places_;  // where any field begins or ends, ascending
  std::vector<Cuts> cuts_;
  bool counts_bytes_;
  bool keep_spaces_;
};

// NAME=FROM-TO,... with places from 1, both included.
std::vector<FixedField> parse_fixed_fields(const std::vector<std::string>& lists);

// A place or a length in a line, or a UsageError that starts with `context`.
size_t parse_place(std::string_view text, std::string_view context);

}  // namespace fanfold
