#pragma once

#include <chrono>

namespace fanfold {

// For waits that are mostly shorter than waking from sleep would be. Returns whether the condition came true.
template <class Condition>
bool spin_until(Condition condition, std::chrono::microseconds patience) {
  using Clock = std::chrono::steady_clock;
  if (condition()) return true;
  for (const Clock::time_point deadline = Clock::now() + patience; Clock::now() < deadline;) {
    if (condition()) return true;
  }
  return false;
}

}  // namespace fanfold
