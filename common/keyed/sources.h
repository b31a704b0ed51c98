#pragma once

#include <cstdint>
#include <string>

#include "files/share.h"
#include "job/input.h"

namespace fanfold {

// What one run read into a state. A merged state lists several, in the order of their rows.
struct Source {
  std::string files;  // those that it read rows from, as in source_files.h
  uint64_t host = 0;  // a hash of its name; 0 unless this is a part
  // For one part of several: which, a hash of the whole input and of the way it was read, and one of its
  // files' stamps.
  Part part;
  uint64_t whole = 0;
  uint64_t stamps = 0;
  bool is_from_list = false;

  bool is_part() const { return part.count > 1; }
};

Source source_of(const Input& input);
uint64_t this_host();

}  // namespace fanfold
