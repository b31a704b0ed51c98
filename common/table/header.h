#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// The names of a table's columns, which are numbered from 0: the first file's, then those that --add makes.
class Header {
 public:
  // The header of an input without a single row. It is absent, so every name and position means column 0.
  Header() : Header(std::vector<std::string>(1)) { absent_ = true; }
  explicit Header(std::vector<std::string> names);

  bool absent() const { return absent_; }
  size_t size() const { return names_->size(); }
  size_t input_size() const { return input_size_; }
  const std::string& name(size_t column) const { return names()[column]; }
  const std::vector<std::string>& names() const { return *names_; }
  // The name, or the position where there is none: for messages.
  std::string label(size_t column) const;

  // These throw a UsageError, with the best hint there is, unless exactly one column is meant.
  size_t find(std::string_view name) const;
  size_t at_position(size_t position) const;  // from 1
  // The columns with exactly this name, or else with it in any case. An added one hides the input's.
  std::vector<size_t> matches(std::string_view name) const;

  void add(std::string name);
  // The lines from the header on, and the first one's number: an unknown name may be in the real header
  // there.
  void set_first_lines(std::string text, uint64_t line);

 private:
  std::string hint_for(std::string_view name) const;

  std::shared_ptr<std::vector<std::string>> names_;  // Copies share them, since they may take megabytes.
  size_t input_size_;
  bool absent_ = false;
  std::string first_lines_;
  uint64_t first_line_ = 1;
};

// What a name is matched by when no name is exactly the same.
std::string loose_name(std::string_view name);

}  // namespace fanfold
