#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "fanout/name_template.h"
#include "keyed/key_codec.h"

// A label says which file a row goes to: it is the row's key, or with buckets the bucket's number.
namespace fanfold {

using Bucket = uint32_t;

// All that decides which file a key has.
struct Scheme {
  std::string name;    // the template
  Bucket buckets = 0;  // 0 for a file for each key
  Folding folding;
  Spelling spelling;
  bool keeps_spaces = false;
};

// Gives rows their labels, on one thread. They lie in order in one buffer, until the next call.
class Labeller {
 public:
  Labeller(const Scheme& scheme, const std::vector<size_t>& columns);

  Keys label(Rows& rows, Selection selection);
  // For one key, given as the values of its columns.
  std::string_view label(const std::vector<std::string>& values);

 private:
  Keys from_keys(Keys keys);
  Keys buckets_of(Keys texts);

  Bucket buckets_;
  std::vector<size_t> columns_;
  bool is_folded_;
  KeyEncoder encoder_;
  KeyDecoder decoder_;
  std::vector<std::string_view> views_;
  Buffer numbers_;
  Arena arena_;
};

// Turns padded labels into names and values, on one thread.
class Naming {
 public:
  Naming(const Scheme& scheme, size_t key_width);

  // The path below the folder.
  std::string name_of(std::string_view label);
  // The key's normal form. A bucket has none.
  std::vector<std::string> values_of(std::string_view label);

 private:
  void decode(std::string_view label);

  Bucket buckets_;
  NameTemplate template_;
  KeyDecoder decoder_;
  std::vector<std::string_view> values_;
  Arena arena_;
};

Error shared_file_error(std::string_view name, const std::vector<std::string>& one_key,
                        const std::vector<std::string>& other_key);
// For a file that should be new, and is there.
Error name_taken_error(std::string_view path);
Error too_many_files_error(uint64_t most_files);

}  // namespace fanfold
