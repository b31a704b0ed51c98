#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// What --name gives: a path below the folder, with places for a key's values or for a bucket's number.
// Stored folders are appended to, so the name that it gives a key never changes.
class NameTemplate {
 public:
  // A UsageError unless every name that it can give stays inside the folder.
  NameTemplate(std::string_view text, bool for_buckets);

  // The highest N of any %N, or 0.
  size_t last_column() const { return last_column_; }
  // A bucket's number is the only value.
  std::string fill(std::span<const std::string_view> values) const;

 private:
  static constexpr size_t whole_key = 0;

  struct Place {
    std::string text_before;
    size_t column;  // from 1
  };
  // What lies between two slashes.
  struct Level {
    std::vector<Place> places;
    std::string ending;
  };

  Level parse_level(std::string_view text, bool for_buckets);

  std::vector<Level> levels_;
  size_t last_column_ = 0;
};

}  // namespace fanfold
