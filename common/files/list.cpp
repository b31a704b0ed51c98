#include "files/list.h"

#include <algorithm>
#include <climits>

#include "base/error.h"
#include "base/text.h"
#include "io/input_file.h"

namespace fanfold {

std::vector<std::string> read_file_list(const std::string& path, bool null_terminated) {
  const std::atomic<bool> never = false;
  InputFile list(path, {}, never);
  std::vector<std::string> names;
  bool is_first = true;
  const auto add = [&](std::string_view name) {
    if (!null_terminated) {
      if (std::exchange(is_first, false) && name.starts_with(byte_order_mark)) name.remove_prefix(3);
      if (name.ends_with('\r')) name.remove_suffix(1);
    }
    if (!name.empty()) names.emplace_back(name);
  };

  constexpr size_t step = 64 << 10;
  const char terminator = null_terminated ? '\0' : '\n';
  Buffer unread;
  while (const size_t count = list.read(unread.room(step), step)) {
    unread.resize(unread.size() + count);
    std::string_view rest = unread.view();
    if (!null_terminated && rest.find('\0') != rest.npos) {
      throw Error(list.name() + ": the list of files holds NUL bytes",
                  "-0 reads names that end in NUL; a list in UTF-16 must be converted first");
    }
    for (size_t end = 0; (end = rest.find(terminator)) != rest.npos; rest.remove_prefix(end + 1)) {
      add(rest.substr(0, end));
    }
    if (rest.size() > PATH_MAX) {
      throw Error(list.name() + ": an entry is too long for a file's name: " + excerpt(rest),
                  null_terminated ? "without -0, each line is a name" : "");
    }
    unread.erase_front(unread.size() - rest.size());
  }
  add(unread.view());
  return names;
}

}  // namespace fanfold
