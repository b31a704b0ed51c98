#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Reports often end in a row of totals, which an aggregation would count a second time.
namespace fanfold {

// The last data row of a stretch of a file.
struct LastRow {
  uint64_t number = 0;  // from 1, within the stretch
  bool is_total = false;

  void append(const LastRow& later) {
    if (later.number > 0) *this = {number + later.number, later.is_total};
  }
};

// Of a row as the file has it.
bool starts_with_total(std::string_view row);

// One notice for all the files that end so.
class TotalRows {
 public:
  // `row` is 0 where --rows cannot be given by it.
  void add(const std::string& file, uint64_t row);
  void give_notice() const;

 private:
  std::string first_file_;
  uint64_t first_row_ = 0;
  uint64_t files_ = 0;
};

}  // namespace fanfold
