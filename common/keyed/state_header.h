#pragma once

#include <string_view>
#include <vector>

#include "keyed/query.h"
#include "keyed/sources.h"

namespace fanfold {

// What a state says of itself, before its records.
struct StateHeader {
  Query query;
  std::vector<Source> sources;

  void save(Buffer& out) const;
  // Throws Malformed.
  static StateHeader load(std::string_view bytes);
};

}  // namespace fanfold
