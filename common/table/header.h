#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// The names of a table's columns, which are numbered from 0: the first file's, then those that --add makes.
class Header {
 public:
  size_t size() const { return names_.size(); }
  const std::string& name(size_t column) const { return names_[column]; }
  // The name, or the position where there is none: for messages.
  std::string label(size_t column) const;

  // These throw a UsageError, with the best hint there is, unless exactly one column is meant.
  size_t find(std::string_view name) const;
  size_t at_position(size_t position) const;  // from 1

 private:
  std::vector<std::string> names_;
};

}  // namespace fanfold
