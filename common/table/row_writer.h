#pragma once

#include "base/buffer.h"
#include "table/cell_writer.h"
#include "table/rows.h"

namespace fanfold {

// Writes the columns that a Demand copies, and then the added ones. Threads may share it.
class RowWriter {
 public:
  RowWriter(const Demand& demand, size_t added_columns);

  const CellWriter& cells() const { return cells_; }

  // Appends the rows, which may be in any order. If there is `ends`, ends[i] becomes the size of `out` after
  // row selection[i].
  void write(Rows& rows, Selection selection, Buffer& out, uint32_t* ends = nullptr) const;

 private:
  size_t room_for(const Rows& rows, Selection selection, size_t growth) const;
  bool copy_whole_batch(const Rows& rows, Selection selection, Buffer& out) const;
  template <size_t RunCount, bool Plain>
  void copy_runs(const Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const;
  bool try_copying(const Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const;
  void write_cell_by_cell(Rows& rows, Selection selection, Buffer& out, uint32_t* ends) const;
  template <class Write>
  void write_each_cell(Rows& rows, Selection selection, Buffer& out, uint32_t* ends, Write write) const;
  char* write_any_cell(char* out, std::string_view cell, Rows& rows) const;
  char* write_added(const Rows& rows, uint32_t row, char* out) const;

  CellWriter cells_;
  size_t added_columns_;
  bool trims_;
};

}  // namespace fanfold
