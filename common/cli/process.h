#pragma once

namespace fanfold {

// Descriptors, signals and the allocator, as every tool needs them before it starts.
void set_up_process();

}  // namespace fanfold
