#pragma once

#include <string>
#include <vector>

#include "job/job.h"
#include "table/column_list.h"
#include "table/row_writer.h"

namespace fanfold {

// The columns that a tool writes from each row: those chosen from the input, then the added ones.
class Projection {
 public:
  struct Choice {
    std::vector<std::string> columns;  // lists; none means all
    std::vector<std::string> excluded;
    char separator = ',';
    bool trims = false;
  };

  // `header` is the table's, with the added columns.
  Projection(const Table& table, const Header& header, const Choice& choice);

  const Demand& demand() const { return demand_; }
  const RowWriter& writer() const { return writer_; }
  // With its line end. It is empty where the columns have no names.
  const std::string& header_row() const { return header_row_; }
  const std::vector<ChosenColumn>& columns() const { return columns_; }

  // The job that writes every row that it is given.
  Job job() const;

 private:
  std::vector<ChosenColumn> columns_;
  Demand demand_;
  RowWriter writer_;
  std::string header_row_;
};

}  // namespace fanfold
