#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "table/marks.h"
#include "table/rows.h"

namespace fanfold {

// A stretch of one file. Offsets count from `begin`; the buffer may grow, to hold short rows filled up.
struct Block {
  Buffer bytes;
  size_t begin = 0;
  size_t size = 0;

  std::string_view text() const { return {bytes.data() + begin, size}; }
};

// The blank rows with all the table's cells, which may have been data if a data row follows.
struct BlankRows {
  uint64_t above_data = 0;
  uint64_t trailing = 0;
  bool has_data = false;

  void note_data() {
    above_data += std::exchange(trailing, 0);
    has_data = true;
  }
  void append(const BlankRows& later) {
    if (later.has_data) note_data();
    above_data += later.above_data;
    trailing += later.trailing;
  }
};

struct RowRules {
  bool pad = false;
  bool keep_blank = false;
};

// Turns a scanned block into batches of Rows. A row with the wrong number of cells comes with a fault.
class RowFinder {
 public:
  explicit RowFinder(RowRules rules) : rules_(rules) {}

  // The rows are the block's first `size` bytes.
  void start(Block& block, const Marks& marks, size_t size, const Layout& layout, std::string_view filename,
             uint64_t order);
  // The next batch, which may be empty, or null after the last.
  Rows* next();

  // A row of the latest batch as the file has it, without its line end.
  std::string_view original(uint32_t row) const;
  const BlankRows& blank_rows() const { return blank_rows_; }
  uint64_t skipped() const { return skipped_; }

 private:
  struct ShortRow {
    uint32_t row;
    int32_t start;
    int32_t end;
    uint32_t cells;
  };

  bool list_regular_rows();
  void search_rows();
  bool admit_odd_row(uint32_t row, int32_t start, int32_t& end, size_t cells);
  void fill_short_rows();
  void check_unnamed_columns();
  int32_t* bounds(size_t count);

  RowRules rules_;
  Block* block_ = nullptr;
  const Marks* marks_ = nullptr;
  size_t cursor_ = 0;
  size_t size_ = 0;
  bool lists_all_cells_ = false;
  float cells_in_word_ = 0;
  float rows_in_word_ = 0;
  BlankRows blank_rows_;
  uint64_t skipped_ = 0;
  Rows rows_;
  Buffer bounds_;
  std::vector<ShortRow> short_rows_;
};

// Counts the data rows of a scanned block off `allowed`. Returns the bytes that
// hold as many of them as were allowed.
size_t take_rows(std::string_view text, const Marks& marks, const Dialect& dialect, RowRules rules,
                 uint64_t& allowed);

}  // namespace fanfold
