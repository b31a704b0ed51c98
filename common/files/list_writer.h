#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/listing.h"

namespace fanfold {

struct ListFormat {
  bool null_terminated = false;
  std::optional<std::string> pairs_folder;

  // An error unless the list would read back as these files, and each pair has an output of its own.
  void check(const Files& files) const;
  // Calls `write` with the text, piece by piece.
  void render(const Files& files, const std::function<void(std::string_view)>& write) const;
};

// "-" is standard output. A file that holds this list already keeps its time.
void write_list(const Files& files, const ListFormat& format, const std::string& path);

// The physical path of what writing to `path` would change.
std::string written_path(const std::string& path);

}  // namespace fanfold
