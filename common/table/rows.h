#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace fanfold {

struct Layout;

// Rows of a batch, by index, ascending.
using Selection = std::span<const uint32_t>;

struct RowFault {
  uint32_t row;
  std::string reason;
  std::string hint;
};

// A batch of well-formed rows, which steps work through a column at a time. Columns are numbered as in the
// table's Header, whatever their order in the file at hand. Every view is padded (see base/buffer.h), and
// lasts as long as the batch.
class Rows {
 public:
  static constexpr size_t max_size = 1024;

  size_t size() const { return size_; }
  Selection all() const;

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

 private:
  size_t size_ = 0;
  std::string_view filename_;
  std::vector<RowFault> faults_;
  Arena arena_;
};

}  // namespace fanfold
