#pragma once

#include <memory>
#include <string>
#include <vector>

#include "keyed/measures.h"
#include "keyed/state_frames.h"
#include "keyed/state_header.h"

namespace fanfold {

// Writes the runs as a state, and finishes the output. With one source, orders in the runs may be rows'.
void write_state(const StateHeader& header, const Measures& measures, SortedRuns& runs, Output& output);

// States that are to be merged. Any number take one descriptor for each thread, and one for each pipe.
class States {
 public:
  // Reads their headers, and throws unless they belong together and, `for_result`, are complete.
  States(std::vector<std::string> paths, bool for_result, const Resources& resources);

  const StateHeader& header() const { return header_; }
  // Makes a run of each. So every checksum is checked before a result is written.
  void read(const Measures& measures, SortedRuns& runs);

 private:
  std::unique_ptr<FrameReader> open(size_t state) const;
  std::string_view take_header(FrameReader& reader) const;
  void read_records(size_t state, FrameReader& reader, const Measures& measures, SortedRuns& runs) const;

  std::vector<std::string> paths_;
  Resources resources_;
  StateHeader header_;
  std::vector<uint64_t> header_hashes_;
  std::vector<std::unique_ptr<FrameReader>> pipes_;
  std::vector<std::vector<uint64_t>> source_numbers_;
};

}  // namespace fanfold
