#pragma once

#include "cli/arguments.h"

namespace fanfold {

// The whole of a tool's main(): the one place that prints errors and notices and picks the exit status.
int run_tool(const Usage& usage, int argc, const char* const* argv, void (*tool)(const Arguments&));

}  // namespace fanfold
