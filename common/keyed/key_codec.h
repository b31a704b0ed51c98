#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/number_parser.h"
#include "table/rows.h"

// A key is its columns' values, each followed by a NUL; in a value the bytes 0 and 1 become 1 1 and 1 2.
// Under --numeric a value is a number as in base/number_key.h, or else 0xF1 and the text. So keys sort as
// their bytes do, and none is the start of another. States store keys in this form.
namespace fanfold {

// Padded views, of one batch at most.
using Keys = std::span<const std::string_view>;

struct Folding {
  bool ignores_case = false;
  bool numeric = false;

  bool operator==(const Folding&) const = default;
};

inline bool can_stay_bare(size_t columns, Folding folding) { return columns == 1 && !folding.numeric; }

// Makes keys, on one thread. What it returns lasts until its next call.
class KeyEncoder {
 public:
  KeyEncoder(std::vector<size_t> columns, Folding folding, const Spelling& spelling);

  Keys encode(Rows& rows, Selection selection);
  // For keys that are only compared and sorted: where they can_stay_bare(), they are the values themselves.
  Keys encode_or_leave_bare(Rows& rows, Selection selection);
  // From padded values: `count` of the first column, then `count` of the second, and so on.
  Keys encode(std::span<const std::string_view> values, size_t count);
  // Once the keys are used. Every thread meets long keys in time, and they cannot all keep room for one.
  void give_back_room();

 private:
  void read_values(Rows& rows, Selection selection);
  Keys encode_values(size_t count);
  void join(size_t count);
  void spell_out_values();

  std::vector<size_t> columns_;
  Folding folding_;
  NumberParser numbers_;
  std::vector<std::string_view> values_;
  std::vector<std::string_view> keys_;
  Buffer folded_;
  Buffer spelt_;
  Buffer joined_;
  Arena arena_;
};

// Appends the key of a padded value that was left bare.
void encode_bare(std::string_view value, Buffer& out);

// Replaces padded values by their folded forms, which lie in `storage`.
void fold_values(std::span<std::string_view> values, Buffer& storage);

// Reads keys back. Threads may share one. Bytes that are no key throw Malformed.
class KeyDecoder {
 public:
  KeyDecoder(size_t width, Folding folding, char point)
      : width_(width), numeric_(folding.numeric), point_(point) {}

  size_t width() const { return width_; }
  // Takes one column off the front of a padded key, and returns its normal form: in place, or in `arena`.
  std::string_view take_value(std::string_view& key, Arena& arena) const;
  // The key at the front of padded `bytes`.
  std::string_view leading_key(std::string_view bytes, Arena& arena) const;

 private:
  size_t width_;
  bool numeric_;
  char point_;
};

}  // namespace fanfold
