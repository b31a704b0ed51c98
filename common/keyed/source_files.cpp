#include "keyed/source_files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/hash.h"
#include "base/varint.h"
#include "io/path.h"

namespace fanfold {

std::optional<SourceFile> SourceFile::find(const std::string& name) {
  const std::optional<std::string> path = physical_path(name == "-" ? "/dev/stdin" : name);
  struct stat status {};
  if (!path || stat(path->c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const std::string stamp = fmt::format("{} {} {} {}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                                        status.st_mtim.tv_nsec);
  return SourceFile{*path, static_cast<uint64_t>(status.st_size), hash_bytes(stamp), status.st_nlink > 1};
}

SourceFile SourceFile::of(const std::string& name) {
  if (std::optional<SourceFile> file = find(name)) return std::move(*file);
  // std::random_device would need glibc 2.36.
  std::array<uint64_t, 2> random{};
  if (getentropy(random.data(), sizeof random) != 0) throw_system_error("getentropy");
  return {fmt::format("pipe {:016x}{:016x}", random[0], random[1])};
}

void SourceFileWriter::add(const SourceFile& file) {
  const size_t shared = std::ranges::mismatch(file.path, last_path_).in1 - file.path.begin();
  Buffer entry;
  append_varint(entry, shared);
  append_sized(entry, std::string_view(file.path).substr(shared));
  for (const uint64_t field : {file.size, file.stamp, uint64_t{file.has_other_names}})
    append_varint(entry, field);
  packed_ += entry.view();
  last_path_ = file.path;
}

void for_each_source_file(std::string_view packed, const std::function<void(const SourceFile&)>& visit) {
  SourceFile file;
  for (ByteReader in(packed); !in.rest().empty(); visit(file)) {
    const uint64_t shared = in.varint();
    if (shared > file.path.size()) throw Malformed{};
    file.path.resize(shared);
    file.path += in.sized();
    file.size = in.varint();
    file.stamp = in.varint();
    file.has_other_names = in.varint() != 0;
  }
}

}  // namespace fanfold
