#pragma once

#include <string>
#include <vector>

#include "fanout/manifest.h"
#include "fanout/naming.h"
#include "fanout/portion.h"
#include "table/column_list.h"

namespace fanfold {

// An input whose header is absent leaves the key and the columns open.
Terms terms_of(const Scheme& scheme, const Header& header, const std::vector<size_t>& key,
               const std::vector<ChosenColumn>& columns, const Heading& heading,
               const std::vector<std::string>& additions);

// The terms of `folder` once a job has added to it. An error where they conflict.
Terms agree(const Terms& stored, const Terms& job, const std::string& folder);

}  // namespace fanfold
