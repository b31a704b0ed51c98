#pragma once

#include <string>
#include <vector>

#include "job/table.h"
#include "table/column_list.h"

namespace fanfold {

// Where a key file has the columns that match `key`, which was chosen from the table `data`. `lists` are
// those of --key-columns. Throws a UsageError where that is in doubt.
std::vector<size_t> find_key_columns(const Table& key_file, const std::vector<std::string>& lists,
                                     const Table& data, const std::vector<ChosenColumn>& key, bool is_bare);

// A hint of the reader's, in the terms of the options that a key file has.
std::string hint_for_key_file(std::string hint);

}  // namespace fanfold
