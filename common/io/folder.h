#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "io/file.h"

namespace fanfold {

// Calls visit(name, type) for each entry but "." and "..". A NUL follows the name. The type is a DT_
// constant, and on some file systems DT_UNKNOWN. Unlike opendir(), this makes no call to stat.
void for_each_entry(const File& folder, const std::function<void(std::string_view name, int type)>& visit);

// Removes a file, or a folder with all in it, as far as it can. Follows no link. A signal handler may call
// it.
void remove_tree(const char* path);

// Puts the folder `draft` at `path`. The one that was there, if any, is then at `draft`. Where the file
// system cannot exchange names it is at `aside`, and `path` is absent for a moment.
void swap_in_folder(const std::string& draft, const std::string& path, const std::string& aside);

}  // namespace fanfold
