#include "keyed/sources.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <filesystem>

#include "base/hash.h"
#include "io/path.h"
#include "keyed/source_files.h"

namespace fanfold {
namespace {

void mix(uint64_t& hash, std::string_view text) { hash = hash_bytes(fmt::format("{} {}", hash, text)); }

void describe_whole(const Input& input, Source& source) {
  const Reading& reading = input.reading;
  mix(source.whole,
      fmt::format("{} {} {} {} {} {} {} {}", input.from_list, reading.skip.value_or(0),
                  input.rows.value_or(UINT64_MAX), reading.has_header, reading.rules.pad,
                  reading.separator.value_or('\0'), reading.quote.value_or('\0'), input.encoding));
  for (const std::string& name : input.names.value_or(std::vector<std::string>())) mix(source.whole, name);
  const std::filesystem::path here = std::filesystem::current_path();
  for (const std::string& name : input.files) {
    if (!input.from_list) {
      const SourceFile file = SourceFile::of(name);
      mix(source.whole, fmt::format("{} {}", file.size, file.path));
      mix(source.stamps, std::to_string(file.stamp));
      continue;
    }
    // A part of a list may look at the first file, whose path shows a link that has moved, and at no other.
    const std::optional<std::string> physical =
        &name == input.files.data() ? physical_path(name) : std::nullopt;
    mix(source.whole, physical.value_or((here / name).lexically_normal()));
  }
}

}  // namespace

Source source_of(const Input& input) {
  Source source;
  SourceFileWriter files;
  for (const FileShare& share : shares_of(input)) files.add(SourceFile::of(input.files[share.file]));
  source.files = files.take();
  source.part = input.part.value_or(Part{});
  if (!source.is_part()) return source;
  source.host = this_host();
  source.is_from_list = input.from_list;
  describe_whole(input, source);
  return source;
}

uint64_t this_host() {
  utsname names{};
  uname(&names);
  return hash_bytes(names.nodename);
}

}  // namespace fanfold
