#include <sys/mman.h>

#include <filesystem>

#include "base/error.h"
#include "fanout/manifest.h"
#include "fanout/name_template.h"
#include "targets.h"

namespace fanfold::fuzz {
namespace {

void require_inside_folder(const std::string& path) {
  require(!path.empty() && path.find('\0') == path.npos, "a path is a name");
  for (const std::filesystem::path& level : std::filesystem::path(path))
    require(level != "/" && level != ".." && level != "." && !level.empty(),
            "a path stays inside the folder");
}

File file_of(std::string_view bytes) {
  File file(memfd_create("manifest", 0), "manifest");
  file.write(bytes);
  return file;
}

// Each row as its path, count and key.
std::vector<std::vector<std::string>> copy_manifest(File from, const File& to) {
  ManifestReader reader(std::move(from));
  ManifestWriter writer(to, reader.terms());
  std::vector<std::vector<std::string>> rows = {reader.terms().key_names};
  while (const std::optional<ManifestRow> row = reader.next()) {
    require_inside_folder(row->path);
    rows.push_back(row->key);
    rows.back().insert(rows.back().begin(), {row->path, std::to_string(row->rows)});
    writer.add(*row);
  }
  writer.flush();
  return rows;
}

}  // namespace

// A template, a key's first value, and then its second.
void name_template(std::string_view bytes) {
  const std::string text = take_line(bytes);
  const std::string first = take_line(bytes);
  std::optional<NameTemplate> names;
  try {
    names.emplace(text, false);
  } catch (const UsageError&) {
    return;
  }
  if (names->last_column() > 2) return;
  const std::string_view key[] = {first, bytes};
  const std::string path = names->fill(key);
  require_inside_folder(path);
  require(std::ranges::count(path, '/') == std::ranges::count(text, '/'), "a key makes no folders");
  for (const std::filesystem::path& level : std::filesystem::path(path))
    require(level.native().size() <= 255, "a name fits");
}

void manifest(std::string_view bytes) {
  File copy = file_of("");
  std::vector<std::vector<std::string>> rows;
  try {
    rows = copy_manifest(file_of(bytes), copy);
  } catch (const Error&) {
    return;
  }
  require(copy_manifest(std::move(copy), file_of("")) == rows, "a manifest that is written reads back");
}

}  // namespace fanfold::fuzz
