#include "expr/replacer.h"

#include <algorithm>
#include <bitset>

#include "base/hash.h"
#include "base/text.h"

namespace fanfold::expr {
namespace {

// In RE2's syntax: a set in brackets, with no bare bracket among its members.
constexpr std::string_view bracketed =
    R"(\[(?:[^^\]\[\\]|(?:\^?(?:\[:\^?[a-z]+:\]|\\[^pP])|\^[^\]\[\\]))(?:\[:\^?[a-z]+:\]|\\[^pP]|[^\]\[\\])*\])";

// The pattern without its counts, such as {2,4}, whose digits stand for no character.
std::string without_counts(std::string_view pattern) {
  // A bracket within brackets is rare, and would take a parser to tell from the start of a set.
  static const Regex is_simple(std::string(R"(^(?s:\\.|[^\[\\]|)").append(bracketed) + ")*$");
  static const Regex count(std::string(R"((?s)(\\.|)").append(bracketed) +
                           R"()|\{(?:0|[1-9]\d?)(?:,(?:[1-9]\d?)?)?\})");
  if (!is_simple.search(pattern)) return std::string(pattern);
  Buffer rest;
  count.replace_all(pattern, "\\1", rest);
  return std::string(rest.view());
}

bool parts_words(char byte) { return static_cast<uint8_t>(byte) <= ' '; }

// Whether the pattern can match no byte that parts words, nor tell one from the text's end.
bool stays_within_words(const Regex& regex) {
  static const Regex is_of_words(R"(^(?:\\[bBdw[:punct:]]|[^\x00-\x20\\.^$])*$)");
  return is_of_words.search(regex.pattern()) && regex.pattern().find("[:") == std::string::npos;
}

}  // namespace

bool Replacer::is_plain(std::string_view with) const {
  return plain_ && plain_->place == Place::anywhere && !plain_->text.empty() && with.find('\\') == with.npos;
}

void Replacer::replace_matches(std::string_view cell, std::string_view with, Buffer& out) const {
  if (!is_plain(with)) return matcher_.regex().replace_all(cell, with, out);
  for (size_t at; (at = cell.find(plain_->text)) != cell.npos; cell.remove_prefix(at + plain_->text.size())) {
    out.append(cell.substr(0, at));
    out.append(with);
  }
  out.append(cell);
}

bool Replacer::replace(std::string_view cell, std::string_view with, Buffer& out) {
  if (!matcher_.may_match(cell)) return false;
  replace_matches(cell, with, out);
  return true;
}

std::optional<ByteReplacer> ByteReplacer::of(const Regex& regex, std::string_view with) {
  static const Regex is_set(
      std::string(R"(^(?:[^\\^$|?*+()\[\]{}]|\\[dswDSWtnr[:punct:]]|)").append(bracketed) + R"()\+?$)");
  std::string_view set = regex.pattern();
  if (with.size() > sizeof(Rule::bytes) || with.find('\\') != with.npos || !is_set.search(set))
    return std::nullopt;
  // A range that ends at a bracket would be taken for the start of a class.
  if (set.find("-[") != set.npos) return std::nullopt;
  const bool is_run = set.ends_with('+') && set != "\\+";
  set.remove_suffix(is_run);
  const Regex member(set, regex.ignores_case());

  ByteReplacer made;
  made.growth_ = std::max<size_t>(with.size(), 1);
  made.has_only_ascii_ = member.matches_only_ascii();
  Rule replacing{
      0, {static_cast<uint8_t>(with.size()), static_cast<uint8_t>(is_run ? 0 : with.size())}, true};
  with.copy(reinterpret_cast<char*>(&replacing.bytes), with.size());
  for (unsigned byte = 0; byte < 256; ++byte) {
    const bool is_in_set = byte < 0x80 && member.search(std::string(1, static_cast<char>(byte)));
    made.rules_.push_back(is_in_set ? replacing : Rule{byte, {1, 1}, false});
  }
  return made;
}

bool ByteReplacer::can_take(std::string_view cell) const {
  // The room is for the worst case, which a long cell cannot afford.
  constexpr size_t most_room = 1 << 20;
  return (growth_ == 1 || cell.size() * growth_ <= most_room) && (has_only_ascii_ || is_ascii(cell));
}

void ByteReplacer::replace(std::string_view cell, Buffer& out) const {
  char* to = out.room(cell.size() * growth_);
  const Rule* const rules = rules_.data();
  size_t follows_member = 0;
#pragma GCC unroll 4
  for (const uint8_t byte : cell) {
    const Rule& rule = rules[byte];
    const size_t size = rule.size[std::exchange(follows_member, rule.is_in_set)];
    store(to, rule.bytes);
    to += size;
  }
  out.set_end(to);
}

// Letters of one case, or digits, differ to a pattern only where it names one, or a range or class that ends
// between them.
std::optional<ShapeReplacer> ShapeReplacer::of(const Regex& regex, std::string_view with) {
  static const Regex names_by_code(R"(\\[xQ0-7])");
  if (with.size() >= with_offset || names_by_code.search(regex.pattern())) return std::nullopt;
  // [[:xdigit:]] ends at f, and k and s have a third case beyond ASCII.
  std::bitset<256> is_named;
  for (const uint8_t byte : without_counts(regex.pattern()) + "fks") {
    is_named[byte] = true;
    if (is_ascii_letter(static_cast<char>(byte))) is_named[byte ^ 0x20] = true;
  }
  const auto is_anonymous = [&](int byte) {
    return !is_named[byte] && (is_ascii_letter(static_cast<char>(byte)) || is_digit(static_cast<char>(byte)));
  };
  ShapeReplacer made;
  for (int byte = 1; byte < 256; ++byte)
    made.shape_of_[byte] =
        is_anonymous(byte) && is_anonymous(byte - 1) ? made.shape_of_[byte - 1] : static_cast<char>(byte);
  made.with_.room(with.size());
  made.with_.append(with);
  made.recipes_.resize(recipe_count);
  return made;
}

void ShapeReplacer::learn(const Regex& regex, std::string_view cell, Recipe& recipe) const {
  size_t count = 0;
  regex.replace_in_pieces(cell, with_.view(), [&](std::string_view piece) {
    const size_t in_cell =
        reinterpret_cast<uintptr_t>(piece.data()) - reinterpret_cast<uintptr_t>(cell.data());
    const size_t offset = in_cell < cell.size() ? in_cell : with_offset + (piece.data() - with_.data());
    if (count < recipe.pieces.size())
      recipe.pieces[count] = {static_cast<uint8_t>(offset), static_cast<uint8_t>(piece.size())};
    ++count;
  });
  recipe.piece_count = std::min(count, recipe.pieces.size() + 1);
}

bool ShapeReplacer::replace(const Regex& regex, std::string_view cell, Buffer& out) {
  if (cell.size() > longest) return false;
  std::array<char, longest> shape{};
  for (size_t at = 0; at < cell.size(); ++at) shape[at] = shape_of_[static_cast<uint8_t>(cell[at])];
  Recipe& recipe = recipes_[hash_bytes({shape.data(), cell.size()}) % recipe_count];
  if (recipe.size != cell.size() || recipe.shape != shape) {
    if (!is_valid_utf8(cell)) return false;
    learn(regex, cell, recipe);
    recipe.shape = shape;
    recipe.size = cell.size();
  }
  if (recipe.piece_count > recipe.pieces.size()) return false;
  char* to = out.room(recipe.piece_count * with_offset);
  for (const Piece piece : std::span(recipe.pieces).first(recipe.piece_count)) {
    const char* from = piece.offset < with_offset ? cell.data() : with_.data();
    to = copy_padded(to, from + piece.offset % with_offset, piece.size);
  }
  out.set_end(to);
  return true;
}

void FixedReplacer::prepare() {
  const Regex& regex = general_.matcher_.regex();
  by_bytes_ = ByteReplacer::of(regex, with_);
  if (!general_.is_plain(with_)) by_shapes_ = ShapeReplacer::of(regex, with_);
  const std::span<const Needle> needles = general_.matcher_.needles();
  // A single letter is in too many words.
  if (by_shapes_ && stays_within_words(regex) &&
      std::ranges::all_of(needles, [](const Needle& needle) { return needle.size() > 1; })) {
    needle_places_.resize(needles.size());
  }
}

void FixedReplacer::replace_whole(std::string_view text, Buffer& out) {
  if (!by_shapes_ || !by_shapes_->replace(general_.matcher_.regex(), text, out))
    general_.replace_matches(text, with_, out);
}

// Only the words that hold a needle can change, and they are short enough to have a shape.
void FixedReplacer::replace_in_words(std::string_view cell, Buffer& out) {
  const std::span<const Needle> needles = general_.matcher_.needles();
  for (size_t i = 0; i < needles.size(); ++i) needle_places_[i] = needles[i].find(cell, 0);
  size_t done = 0;
  for (size_t start = 0; (start = std::ranges::min(needle_places_)) != cell.npos;) {
    size_t end = start;
    while (start > done && !parts_words(cell[start - 1])) --start;
    while (end < cell.size() && !parts_words(cell[end])) ++end;
    out.set_end(copy_padded(out.room(start - done), cell.data() + done, start - done));
    replace_whole(cell.substr(start, end - start), out);
    done = end;
    for (size_t i = 0; i < needles.size(); ++i) {
      if (needle_places_[i] < done) needle_places_[i] = needles[i].find(cell, done);
    }
  }
  out.append(cell.substr(done));
}

bool FixedReplacer::replace(std::string_view cell, Buffer& out) {
  if (!general_.matcher_.may_match(cell)) return false;
  if (++cells_ == cells_before_preparing) prepare();
  // In a long cell, plain text is found sooner than each byte is looked at.
  constexpr size_t longest_by_bytes = 64;
  if (by_bytes_ && (cell.size() <= longest_by_bytes || !general_.is_plain(with_)) &&
      by_bytes_->can_take(cell)) {
    by_bytes_->replace(cell, out);
  } else if (!needle_places_.empty() && cell.size() > ShapeReplacer::longest) {
    replace_in_words(cell, out);
  } else {
    replace_whole(cell, out);
  }
  return true;
}

}  // namespace fanfold::expr
