#pragma once

#include <string>
#include <string_view>

#include "io/spool.h"
#include "job/resources.h"

namespace fanfold {

// Holds paths back until their folder stands and its lock is free, as a reader may act on each at once.
class PathList {
 public:
  PathList(const std::string& folder, char terminator, const Resources& resources);

  void add(std::string_view name);
  void print();

 private:
  std::string prefix_;
  char terminator_;
  SpoolSpace space_;
  Spool earlier_{space_};
  Buffer latest_;
};

}  // namespace fanfold
