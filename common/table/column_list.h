#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "table/header.h"

namespace fanfold {

struct ChosenColumn {
  size_t column;
  std::string name;  // the header's, unless it is renamed
  bool renamed = false;
};

enum class Renaming { refused, allowed };

// The columns that lists such as `AGEP,10,2-8,/^PWGTP/,age=AGEP` mean, in their order.
std::vector<ChosenColumn> choose_columns(const std::vector<std::string>& lists, const Header& header,
                                         Renaming renaming = Renaming::refused);

std::vector<size_t> numbers_of(const std::vector<ChosenColumn>& chosen);

// A UsageError if a renamed column has the name of any other.
void refuse_name_clashes(const std::vector<ChosenColumn>& output);

}  // namespace fanfold
