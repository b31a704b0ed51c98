#pragma once

#include <memory>
#include <mutex>

#include "job/table.h"
#include "table/layout.h"

namespace fanfold {

// Where a job's columns lie in each file. The files that are like the first share one layout.
class FileLayouts {
 public:
  FileLayouts(const Table& table, const Demand& demand) : table_(table), demand_(demand) {}

  // Takes the header from the reader, which is open. Any threads may call it.
  std::shared_ptr<const Layout> of(size_t file, FileReader& reader);

 private:
  const Table& table_;
  const Demand& demand_;
  std::once_flag first_made_;
  std::shared_ptr<const Layout> first_;
};

}  // namespace fanfold
