#include "base/threads.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace fanfold {

void run_on_threads(unsigned count, const std::function<void(unsigned thread)>& work) {
  std::mutex mutex;
  std::exception_ptr failure;
  const auto guarded = [&](unsigned thread) {
    try {
      work(thread);
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> threads;
    threads.reserve(count);
    for (unsigned thread = 1; thread < count; ++thread) {
      try {
        threads.emplace_back(guarded, thread);
      } catch (const std::system_error&) {
        break;
      }
    }
    guarded(0);
  }
  if (failure) std::rethrow_exception(failure);
}

void for_each_on_threads(size_t items, unsigned threads,
                         const std::function<void(size_t item, unsigned thread)>& work) {
  std::atomic<size_t> next = 0;
  run_on_threads(std::min<size_t>(threads, items), [&](unsigned thread) {
    try {
      for (size_t item = next++; item < items; item = next++) work(item, thread);
    } catch (...) {
      next = items;
      throw;
    }
  });
}

}  // namespace fanfold
