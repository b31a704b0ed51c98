#pragma once

#include "fanout/ledger.h"
#include "fanout/portion.h"
#include "io/locked_append.h"

namespace fanfold {

// Adds a portion to its file in the locked folder, so that it can be undone. Call it before ledger.enter().
void append_portion(const Portion& portion, const Heading& heading, Ledger& ledger, LockedAppend& folder);

}  // namespace fanfold
