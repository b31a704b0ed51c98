#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "job/input.h"

namespace fanfold {

// For as long as it lives, shows on standard error how much of an input is read.
class Progress {
 public:
  // `bytes_counted` of it are in counters.bytes_read already.
  Progress(const Input& input, uint64_t bytes_counted, std::chrono::milliseconds delay);

 private:
  std::jthread thread_;
};

// What --stats prints.
std::string statistics(std::chrono::steady_clock::duration elapsed);

}  // namespace fanfold
