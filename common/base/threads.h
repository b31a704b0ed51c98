#pragma once

#include <cstddef>
#include <functional>

namespace fanfold {

// Calls work(thread) on up to `count` threads, the caller's being number 0, and waits for them. Fewer run
// where the system gives no more, so each call must take work until none is left. Rethrows the first error.
void run_on_threads(unsigned count, const std::function<void(unsigned thread)>& work);

// Calls work(item, thread) for each item below `items`, starting them in order, and none after an error.
void for_each_on_threads(size_t items, unsigned threads,
                         const std::function<void(size_t item, unsigned thread)>& work);

}  // namespace fanfold
