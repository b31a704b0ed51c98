#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/buffer.h"
#include "io/file.h"

namespace fanfold {

// The record of a job's changes to `target`, a file or a folder, each noted before it is made. A change is
// undone only where the file still ends in exactly its bytes, so a stale note cannot cut anybody else's rows.
//
// Stored as the line "fanfold undo 1", then for each change six little-endian 64-bit numbers (checksum, kind
// plus 256 times the length of the name, inode, offset, size, XXH3-64 of the bytes) and the name, which is
// what follows `target` in the path. The last change's bytes come last, as they may be half written.
class UndoNote {
 public:
  enum class Kind : uint8_t {
    creation,
    addition,
    final_addition,     // Once it is whole, all changes stand.
    final_replacement,  // Once the path has this inode, all changes stand.
  };

  // Longer additions must be noted in pieces.
  static constexpr size_t most_bytes = 256 << 10;

  UndoNote(const File& file, std::string target) : file_(file), target_(std::move(target)) {}

  void add(Kind kind, std::string_view path, uint64_t inode = 0, uint64_t offset = 0,
           std::string_view bytes = {});
  // Undoes what a killed job left unfinished, and empties the note.
  void recover();
  // Undoes everything noted, and empties the note.
  void undo();

 private:
  void clear();

  const File& file_;
  std::string target_;
  uint64_t end_ = 0;
  Buffer latest_record_;  // kept, as fresh pages for each would cost more than the writes
};

}  // namespace fanfold
