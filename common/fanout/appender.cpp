#include "fanout/appender.h"

#include "base/counters.h"
#include "io/path.h"

namespace fanfold {

void append_portion(const Portion& portion, const Heading& heading, Ledger& ledger, LockedAppend& folder) {
  const std::string path = join_path(folder.target(), portion.name);
  std::vector<std::string_view> pieces(portion.text.begin(), portion.text.end());
  std::string first_row;
  Buffer gathered;
  bool is_missing = false;
  if (portion.is_first) {
    ManifestRow* const earlier = ledger.earlier_row(portion);
    const File file = File::try_open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
    is_missing = !file.is_open();
    if (is_missing && errno != ENOENT) file.fail();
    if (!is_missing && earlier == nullptr) throw name_taken_error(path);
    if (const uint64_t size = is_missing ? 0 : file.status().st_size; size == 0) {
      // A listed file that was removed or emptied starts anew.
      if (earlier != nullptr) earlier->rows = 0;
      pieces = heading.start(portion.text, first_row);
    } else if (!pieces.empty()) {
      gathered.append(missing_line_end(file, size));
    }
  }
  if (is_missing) {
    const size_t name_start = path.size() - portion.name.size();
    for (size_t slash = path.find('/', name_start); slash != path.npos; slash = path.find('/', slash + 1))
      folder.make_folder(path.substr(0, slash));
  }

  const auto write = [&](std::string_view bytes) {
    folder.append(path, bytes);
    counters.bytes_written += bytes.size();
  };
  for (const std::string_view piece : pieces) {
    if (!gathered.empty() && gathered.size() + piece.size() > UndoNote::most_bytes) {
      write(gathered.view());
      gathered.clear();
    }
    piece.size() > UndoNote::most_bytes ? write(piece) : gathered.append(piece);
  }
  if (!gathered.empty() || is_missing) write(gathered.view());
}

}  // namespace fanfold
