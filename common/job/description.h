#pragma once

#include <string>
#include <vector>

#include "base/date.h"
#include "base/number_parser.h"
#include "job/job.h"
#include "table/column_list.h"

namespace fanfold {

// The type, the missing cells and the range of each of some columns.
class Description {
 public:
  Description(std::vector<ChosenColumn> columns, const Spelling& spelling, unsigned threads);
  ~Description();

  Job job();
  // After the job: position, name, type, missing, min and max.
  std::vector<std::string> row(size_t index);

 private:
  class Summary;

  std::vector<ChosenColumn> columns_;
  NumberParser numbers_;
  DateParser dates_;
  std::vector<std::vector<Summary>> by_thread_;
};

}  // namespace fanfold
