#pragma once

#include <memory>

#include "io/output.h"

namespace fanfold {

// Takes whole rows of CSV, and passes them on in columns for a person to read.
std::unique_ptr<Output> align_columns(std::unique_ptr<Output> output, char separator);

}  // namespace fanfold
