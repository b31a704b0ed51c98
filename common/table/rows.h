#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "table/layout.h"

namespace fanfold {

// Rows of a batch, by index. They ascend, unless they are on their way to a RowWriter.
using Selection = std::span<const uint32_t>;

// 0, 1, 2 and so on, for a batch at most.
Selection first_rows(size_t count);

struct RowFault {
  uint32_t row;
  std::string reason;
  std::string hint;
  bool is_cell_count = false;
};

// A batch of well-formed rows, which steps work through a column at a time. Columns are numbered as in the
// table's Header, whatever their order in the file at hand. Every view is padded (see base/buffer.h), and
// lasts as long as the batch.
class Rows {
 public:
  static constexpr size_t max_size = 1024;

  size_t size() const { return size_; }
  Selection all() const { return first_rows(size_); }

  // Sets out[i] to the value of `column` in row selection[i].
  void values(size_t column, Selection selection, std::string_view* out);
  // Gives a column that --add made its values: values[i] is for row selection[i].
  void set_values(size_t column, Selection selection, const std::string_view* values);

  // Marks a row as bad; its first fault is the one kept. Carry on as if the value were missing: the pipeline
  // stops the run at the earliest bad row, or rejects it.
  void fault(uint32_t row, std::string reason, std::string hint = {});
  // Copies the selection, less its bad rows, to `out`, which may be where it already is.
  Selection without_faults(Selection selection, uint32_t* out) const;
  std::span<const RowFault> faults() const { return faults_; }

  // For text and numbers that last as long as the batch.
  Arena& arena() { return arena_; }
  // As the command line gave it. Not padded.
  std::string_view filename() const { return filename_; }

  // Ascends through the whole input: order() + row tells which of two rows came first.
  uint64_t order() const { return order_; }

  // The cells as written, for the row writer: row r's boundary b is at text() + bounds(r)[slot(b)].
  const Layout& layout() const { return *layout_; }
  const char* text() const { return text_; }
  const int32_t* bounds(size_t row) const { return bounds_ + row * stride_; }
  size_t stride() const { return stride_; }
  uint32_t slot(size_t boundary) const { return slots_[boundary]; }
  // Whether the rows list all their boundaries. They are then all of source(), and end alike.
  bool is_grid() const { return slots_ == layout_->every_slot.data(); }
  // The stretch of input that the batch came from. Filling short rows adds at most filling() bytes to it.
  std::string_view source() const { return source_; }
  size_t filling() const { return filling_; }
  bool has_quotes() const { return has_quotes_; }
  // The values of added column number `added`, by row.
  const std::string_view* added_values(size_t added) const { return &added_[added * max_size]; }

 private:
  friend class RowFinder;

  void values_at(size_t position, Selection selection, std::string_view* out);

  const Layout* layout_ = nullptr;
  const char* text_ = nullptr;
  const int32_t* bounds_ = nullptr;
  const uint32_t* slots_ = nullptr;
  size_t stride_ = 0;
  size_t size_ = 0;
  std::string_view source_;
  size_t filling_ = 0;
  bool has_quotes_ = false;
  bool has_doubled_quotes_ = false;
  uint64_t order_ = 0;
  std::string_view filename_;
  std::vector<std::string_view> added_;
  std::vector<RowFault> faults_;
  std::bitset<max_size> faulty_;
  Arena arena_;
};

}  // namespace fanfold
