#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "base/bytes.h"
#include "table/dialect.h"

namespace fanfold {

// Writes cells so that they read back as the same values. The caller provides the room, which for a cell is
// room_for() its size, and puts a separator after each; end_row() turns the last one into the line end.
class CellWriter {
 public:
  CellWriter(char separator, size_t width);

  static constexpr size_t room_for(size_t size) { return 2 * size + 5; }

  const Dialect& dialect() const { return dialect_; }
  char separator() const { return dialect_.separator(); }
  bool is_one_column() const { return one_column_; }

  // Of a padded value.
  [[gnu::always_inline]] bool needs_quotes(std::string_view value) const {
    // An empty value's first byte is padding, and reading that is quicker than a branch.
    const char* const first = value.data();
    const uint8_t edges = dialect_.kind(*first) | dialect_.kind(first[value.size() - !value.empty()]);
    const bool is_special = has_special(value);
    return (((edges & Dialect::is_space) != 0) & !value.empty()) | is_special;
  }
  // With no more quotes than it needs. The value is padded.
  [[gnu::always_inline]] char* write_value(char* out, std::string_view value) const {
    return needs_quotes(value) ? write_quoted(out, value) : copy_padded(out, value.data(), value.size());
  }
  // A padded cell as a file spells it: unchanged where it means the same here, and otherwise quoted anew.
  char* write_cell(char* out, std::string_view cell, const Dialect& from, Arena& arena) const;

  // `spaces_count` says that the spaces in a first cell are its value.
  char* end_row(char* row, char* out, bool spaces_count = false) const {
    out[-1] = '\n';
    return dialect_.may_start_blank(*row) && dialect_.is_blank(row) ? guard_blank_row(row, out, spaces_count)
                                                                    : out;
  }

  // A whole row of values that need not be padded: for what is written seldom.
  void append_row(Buffer& out, const std::vector<std::string>& values) const;

 private:
  [[gnu::always_inline]] bool has_special(std::string_view text) const {
    return any_byte(text, [this](Bytes bytes) {
      Bytes found = (bytes == separators_) | (bytes == '"') | (bytes == '\r') | (bytes == '\n');
      // One column has no separator to find, so a reader would take any of the usual ones for it.
      if (one_column_) {
#pragma GCC unroll 4
        for (const char usual : usual_separators) found |= bytes == all_bytes(usual);
      }
      return found;
    });
  }
  static char* write_quoted(char* out, std::string_view value);
  char* guard_blank_row(char* row, char* end, bool spaces_count) const;

  Dialect dialect_;
  bool one_column_;
  Bytes separators_;
};

// The value in quotes, whether it needs them or not.
std::string quoted(std::string_view value);

}  // namespace fanfold
