#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/csv_options.h"
#include "cli/progress.h"
#include "job/job.h"
#include "job/projection.h"
#include "job/table_output.h"

namespace fanfold {

// One run of a CSV tool, with all that the shared options decide.
class CsvTool {
 public:
  // `recipe` gets the conditions of --where and the columns of --add.
  CsvTool(const Arguments& arguments, Input input, Derivation::Recipe recipe = {});
  CsvTool(const CsvTool&) = delete;
  CsvTool& operator=(const CsvTool&) = delete;
  ~CsvTool();

  const Resources& resources() const { return table_.resources(); }
  const Spelling& spelling() const { return spelling_; }
  Table& table() { return table_; }
  // With the added columns.
  const Header& header() const { return derivation_.header(); }
  const Derivation& derivation() const { return derivation_; }
  char out_separator() const;
  void set_default_out_separator(char separator) { default_out_separator_ = separator; }
  const Destination& destination() const { return destination_; }

  // By --columns, --exclude and --trim.
  Projection projection() const;
  // `header_row` may be empty. The default destination is the one that the options give.
  TableOutput open_output(std::string_view header_row) const { return open_output(header_row, destination_); }
  TableOutput open_output(std::string_view header_row, const Destination& destination) const;

  // If the options and the terminal call for it.
  std::optional<Progress> show_progress(const Input& input) const;
  // Reads the table through `job`, with the conditions and the added columns, --rejects and progress.
  void run(Job job);
  // All that a tool does which only chooses rows and columns.
  void write_projection();

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  const Arguments& arguments_;
  Spelling spelling_;
  Destination destination_;
  Table table_;
  Derivation derivation_;
  char default_out_separator_;
};

// A UsageError if the options have the run write to one of `inputs`, or to one file twice. Only --output may
// replace an input, and only if that is the `replaceable` one.
void refuse_overwriting(const Arguments& arguments, const std::vector<std::string>& inputs, bool replaceable);

}  // namespace fanfold
