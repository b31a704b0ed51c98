#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <thread>

#include "job/table.h"

namespace fanfold {

// For as long as it lives, shows on standard error how much of a table is read.
class Progress {
 public:
  Progress(const Table& table, std::chrono::milliseconds delay);

 private:
  std::jthread thread_;
};

// What --stats prints.
std::string statistics(std::chrono::steady_clock::duration elapsed);

}  // namespace fanfold
