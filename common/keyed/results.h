#pragma once

#include "job/table_output.h"
#include "keyed/measures.h"

namespace fanfold {

// Writes a row for each group in the runs, in the order of their keys.
void write_results(const Query& query, const Measures& measures, SortedRuns& runs, char separator,
                   TableOutput& output);

}  // namespace fanfold
