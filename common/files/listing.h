#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "files/name_filter.h"

namespace fanfold {

struct ListedFile {
  const char* text;
  uint32_t length;
  uint32_t base_length;  // of the folder that it was found under, with its slash
  uint64_t size = 0;     // set by measure()

  std::string_view path() const { return {text, length}; }
  std::string_view below() const { return path().substr(base_length); }
};

using Files = std::vector<ListedFile>;

// Files, and the memory that holds their paths.
struct Listing {
  Files files;
  std::vector<Arena> arenas;
};

ListedFile keep_path(Arena& arena, std::string_view folder, std::string_view name, size_t base_length = 0);

// Those of `paths` that pass, as they are. Touches no file.
// Those under `folder`, which is absolute, have it as their base. No path's base depends on the others, since
// they may be just one share of a list.
Listing choose(const std::vector<std::string>& paths, const NameFilter& filter, const std::string& folder);

// One stat for each file.
void measure(Files& files, unsigned threads);

// Of equal paths the first stays. Keeps the order.
void remove_repeats(Files& files);

enum class Order { name, natural, size, none };
void sort_files(Files& files, Order order);
// Runs of digits compare by value. Names that tie so compare by bytes.
bool naturally_before(std::string_view a, std::string_view b);

enum class Sharing { block, cyclic, size };
// The first shares of `count`, each in the order of `files`. Those that are left off are empty.
std::vector<Files> share_out(const Files& files, uint64_t count, Sharing sharing);

}  // namespace fanfold
