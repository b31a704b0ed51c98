#pragma once

#include <array>
#include <optional>
#include <vector>

#include "expr/matcher.h"

// replace() over padded cells, for one thread. Each replace() here appends to `out`, unless it returns false:
// then the cell stays as it is. `with` is as Regex::replace_all takes it.
namespace fanfold::expr {

class Replacer {
 public:
  explicit Replacer(Regex regex) : matcher_(std::move(regex)), plain_(as_plain(matcher_.regex())) {}

  bool replace(std::string_view cell, std::string_view with, Buffer& out);

 private:
  friend class FixedReplacer;

  bool is_plain(std::string_view with) const;
  void replace_matches(std::string_view cell, std::string_view with, Buffer& out) const;

  Matcher matcher_;
  std::optional<PlainPattern> plain_;
};

// For a pattern that is one character of a set, or a run of them, as in /[$,]/ and /\s+/: a byte's
// replacement follows from that byte and the one before.
class ByteReplacer {
 public:
  static std::optional<ByteReplacer> of(const Regex& regex, std::string_view with);

  bool can_take(std::string_view cell) const;
  void replace(std::string_view cell, Buffer& out) const;

 private:
  struct Rule {
    uint64_t bytes;
    std::array<uint8_t, 2> size;  // after a byte that is not in the set, and after one that is
    bool is_in_set;
  };

  std::vector<Rule> rules_;
  size_t growth_ = 1;
  bool has_only_ascii_ = false;
};

// Short cells with one shape, such as dates or telephone numbers, have their matches in the same places. So
// RE2 sees each shape once. A shape has one byte for all those that the pattern cannot tell apart.
class ShapeReplacer {
 public:
  static std::optional<ShapeReplacer> of(const Regex& regex, std::string_view with);

  static constexpr size_t longest = 32;

  // Returns whether it could.
  bool replace(const Regex& regex, std::string_view cell, Buffer& out);

 private:
  static constexpr size_t recipe_count = 1024;
  // Pieces from this offset on are of the replacement, and the others of the cell.
  static constexpr size_t with_offset = 128;

  struct Piece {
    uint8_t offset;
    uint8_t size;
  };
  struct Recipe {
    std::array<char, longest> shape;
    uint8_t size = UINT8_MAX;
    uint8_t piece_count;
    std::array<Piece, 15> pieces;
  };

  void learn(const Regex& regex, std::string_view cell, Recipe& recipe) const;

  std::array<char, 256> shape_of_{};
  Buffer with_;
  std::vector<Recipe> recipes_;
};

// With the same replacement for every cell, which opens quicker ways.
class FixedReplacer {
 public:
  FixedReplacer(Regex regex, std::string with) : general_(std::move(regex)), with_(std::move(with)) {}

  bool replace(std::string_view cell, Buffer& out);

 private:
  void prepare();
  void replace_whole(std::string_view text, Buffer& out);
  void replace_in_words(std::string_view cell, Buffer& out);

  Replacer general_;
  std::string with_;
  size_t cells_ = 0;
  std::optional<ByteReplacer> by_bytes_;
  std::optional<ShapeReplacer> by_shapes_;
  std::vector<size_t> needle_places_;  // empty unless cells are taken word by word
};

}  // namespace fanfold::expr
