#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "io/output.h"
#include "job/job.h"
#include "job/resources.h"

namespace fanfold {

struct Destination {
  enum class Start { header, no_header, continuation };  // the last follows another job's output

  std::optional<std::string> path;  // or else standard output
  bool is_sink = false;
  bool aligned = false;
  Start start = Start::header;
  bool keeps_spaces = false;  // those around the cells of its rows belong to their values
};

// One table on its way out: the header, then whole rows.
class TableOutput {
 public:
  TableOutput(const Destination& destination, std::string_view header_row, char separator,
              const Resources& resources);

  void write(std::string_view rows, uint64_t count);
  void flush() { output_->flush(); }
  void finish() { output_->finish(); }

  // Makes this the place where the job's parcels go.
  void receive(Job& job);

 private:
  std::unique_ptr<Output> output_;
  char separator_;
  bool keeps_spaces_;
  bool awaits_first_row_;
  std::shared_ptr<std::string> first_row_ = std::make_shared<std::string>();  // for a sink to check
};

}  // namespace fanfold
