#include "files/list_writer.h"

#include <fmt/core.h>

#include <unordered_map>

#include "base/error.h"
#include "io/atomic_file.h"
#include "io/input_file.h"
#include "io/output.h"

namespace fanfold {
namespace {

// A list made by hand may mix absolute and relative paths.
std::string_view output_stem(const ListedFile& file) {
  const std::string_view below = file.below();
  return below.substr(std::min(below.find_first_not_of('/'), below.size()));
}

void check_pairs(const Files& files, const std::string& folder) {
  if (folder.empty() || folder.find_first_of("\t\n") != folder.npos) {
    throw UsageError("--pairs takes a folder's name without a tab or a newline, not " + excerpt(folder));
  }
  std::unordered_map<std::string, std::string_view> inputs(files.size());
  for (const ListedFile& file : files) {
    if (file.path().find('\t') != file.path().npos) {
      throw Error(fmt::format("{}: a name with a tab cannot be one of a pair", file.path()));
    }
    std::string stem = fmt::format("/{}", output_stem(file));
    if (stem.find("/../") != stem.npos) {
      throw Error(fmt::format("{}: its output would lie outside {}", file.path(), folder));
    }
    for (const std::string_view idle : {"//", "/./"}) {
      for (size_t at = 0; (at = stem.find(idle, at)) != stem.npos;) stem.erase(at, idle.size() - 1);
    }
    if (const auto [first, is_new] = inputs.emplace(stem, file.path()); !is_new) {
      throw Error(fmt::format("{} and {} would both have the output {}.out", first->second, file.path(),
                              join_path(folder, stem.substr(1))));
    }
  }
}

bool holds_list(const std::string& path, const Files& files, const ListFormat& format) {
  struct stat status {};
  if (path == "-" || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return false;
  if (descriptor_named(follow_links(path))) return false;
  try {
    const std::atomic<bool> never = false;
    InputFile old(path, {}, never);
    bool is_same = old.seekable() != has_compressed_name(path);
    std::string bytes;
    format.render(files, [&](std::string_view piece) {
      while (is_same && !piece.empty()) {
        bytes.resize(piece.size());
        bytes.resize(old.read(bytes.data(), bytes.size()));
        is_same = !bytes.empty() && piece.starts_with(bytes);
        piece.remove_prefix(bytes.size());
      }
    });
    char more = 0;
    return is_same && old.read(&more, 1) == 0;
  } catch (const Error&) {
    return false;  // What cannot be read is replaced.
  }
}

}  // namespace

void ListFormat::check(const Files& files) const {
  if (pairs_folder) check_pairs(files, *pairs_folder);
  if (null_terminated) return;
  for (const ListedFile& file : files) {
    const std::string_view path = file.path();
    if (path.find('\n') != path.npos || path.ends_with('\r')) {
      throw Error(fmt::format("{}: the name has a newline in it", path), "-0 ends each name with NUL");
    }
  }
}

void ListFormat::render(const Files& files, const std::function<void(std::string_view)>& write) const {
  constexpr size_t piece_size = 64 << 10;
  Buffer text;
  for (const ListedFile& file : files) {
    text.append(file.path());
    if (pairs_folder) text.append(fmt::format("\t{}.out", join_path(*pairs_folder, output_stem(file))));
    text.push_back(null_terminated ? '\0' : '\n');
    if (text.size() < piece_size && &file != &files.back()) continue;
    write(text.view());
    text.clear();
  }
}

void write_list(const Files& files, const ListFormat& format, const std::string& path) {
  if (holds_list(path, files, format)) return remove_abandoned_drafts(follow_links(path));
  const std::unique_ptr<Output> output = open_output(path);
  format.render(files, [&](std::string_view piece) { output->write(piece); });
  output->finish();
}

std::string written_path(const std::string& path) {
  return physical_path_to_be(follow_links(without_final_slashes(path == "-" ? "/proc/self/fd/1" : path)));
}

}  // namespace fanfold
