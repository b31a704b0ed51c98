#include "keyed/sources.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "base/error.h"
#include "base/varint.h"
#include "keyed/hash.h"

namespace fanfold {
namespace {

Source::File identify(const std::string& name) {
  std::error_code failure;
  const std::filesystem::path path = std::filesystem::canonical(name == "-" ? "/dev/stdin" : name, failure);
  struct stat status {};
  if (!failure && stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode))
    return {path, static_cast<uint64_t>(status.st_size)};
  // std::random_device would need glibc 2.36.
  std::array<uint64_t, 2> random{};
  if (getentropy(random.data(), sizeof random) != 0) throw_system_error("getentropy");
  return {fmt::format("pipe {:016x}{:016x}", random[0], random[1]), 0};
}

// A part of a list may not touch the other parts' files, so the list's names stand for them.
uint64_t hash_of_whole(const Input& input) {
  Buffer text;
  const std::filesystem::path here = std::filesystem::current_path();
  for (const std::string& name : input.files) {
    const Source::File file =
        input.from_list ? Source::File{(here / name).lexically_normal(), 0} : identify(name);
    append_sized(text, file.path);
    append_varint(text, file.size);
  }
  const Reading& reading = input.reading;
  for (const uint64_t setting :
       {uint64_t{input.from_list}, reading.skip.value_or(0), input.rows.value_or(UINT64_MAX),
        uint64_t{reading.has_header}, uint64_t{input.encoding.empty()},
        uint64_t{static_cast<uint8_t>(reading.quote.value_or(0))}}) {
    append_varint(text, setting);
  }
  return hash_bytes(text.view());
}

struct Entry {
  Source source;
  size_t state;
  size_t number;  // within its state
};

class Merger {
 public:
  Merger(const std::vector<std::string>& names, std::vector<std::vector<Source>> sources) : names_(names) {
    for (size_t state = 0; state < sources.size(); ++state) {
      for (size_t number = 0; number < sources[state].size(); ++number)
        entries_.push_back({std::move(sources[state][number]), state, number});
    }
    // The parts come together where the first of them stands.
    const auto is_part = [](const Entry& entry) { return entry.source.is_part(); };
    const auto first = std::ranges::find_if(entries_, is_part);
    parts_ = {first, std::stable_partition(first, entries_.end(), is_part)};
    std::ranges::stable_sort(parts_, {}, [](const Entry& entry) { return entry.source.part.index; });
  }

  void refuse_strange_parts() const {
    for (size_t at = 1; at < parts_.size(); ++at) {
      const Source &before = parts_[at - 1].source, &source = parts_[at].source;
      if (source.whole != before.whole || source.part.count != before.part.count) {
        throw Error(
            fmt::format("{} are parts of different inputs, or of different cuts",
                        both(parts_[at - 1], parts_[at])),
            "if a file, the list, the number of parts or a reading option has changed, make all parts anew; "
            "to merge the parts of two inputs, first merge each set with --partial");
      }
      if (source.part.index == before.part.index) {
        throw Error(fmt::format("{} both hold part {}/{}", both(parts_[at - 1], parts_[at]),
                                source.part.index, source.part.count));
      }
    }
  }

  void refuse_shared_files() const {
    std::unordered_map<std::string_view, const Entry*> readers;
    for (const Entry& entry : entries_) {
      for (const Source::File& file : entry.source.files) {
        const Entry& other = *readers.try_emplace(file.path, &entry).first->second;
        if (&other == &entry || (other.source.is_part() && entry.source.is_part())) continue;
        throw Error(fmt::format("{} both hold the same input, {}", both(other, entry),
                                file.path.starts_with('/') ? file.path : "a pipe"));
      }
    }
  }

  bool has_all_parts() const { return parts_.empty() || parts_.size() == parts_[0].source.part.count; }

  [[noreturn]] void refuse_gaps() const {
    const uint64_t count = parts_[0].source.part.count;
    uint64_t missing = 1;
    while (missing <= parts_.size() && parts_[missing - 1].source.part.index == missing) ++missing;
    const uint64_t others = count - parts_.size() - 1;
    throw Error(fmt::format("part {}/{} is missing{}", missing, count,
                            others > 0 ? fmt::format(", and {} more", others) : ""),
                "make what is missing, or add --partial to merge these into a further state");
  }

  MergedSources result() {
    MergedSources merged;
    merged.numbers.resize(names_.size());
    // All the parts together are one whole input, which may then meet others.
    const bool joins_parts = has_all_parts();
    for (Entry& entry : entries_) {
      std::vector<uint64_t>& numbers = merged.numbers[entry.state];
      numbers.resize(std::max(numbers.size(), entry.number + 1));
      numbers[entry.number] = merged.sources.size();
      merged.sources.push_back(std::move(entry.source));
    }
    if (joins_parts) join_parts(merged.sources);
    return merged;
  }

 private:
  // They stay several sources, for their order, but each file is listed once.
  static void join_parts(std::vector<Source>& sources) {
    std::unordered_set<std::string> listed;
    for (Source& source : sources) {
      if (!source.is_part()) continue;
      std::erase_if(source.files, [&](const Source::File& file) { return !listed.insert(file.path).second; });
      source.part = {};
      source.whole = 0;
    }
  }

  std::string both(const Entry& one, const Entry& other) const {
    return fmt::format("{} and {}", names_[one.state], names_[other.state]);
  }

  const std::vector<std::string>& names_;
  std::vector<Entry> entries_;
  std::span<Entry> parts_;
};

}  // namespace

Source source_of(const Input& input) {
  Source source;
  for (const FileShare& share : shares_of(input)) source.files.push_back(identify(input.files[share.file]));
  source.part = input.part.value_or(Part{});
  if (source.is_part()) source.whole = hash_of_whole(input);
  return source;
}

MergedSources merge_sources(const std::vector<std::string>& names, std::vector<std::vector<Source>> sources,
                            bool for_result) {
  Merger merger(names, std::move(sources));
  merger.refuse_strange_parts();
  merger.refuse_shared_files();
  if (for_result && !merger.has_all_parts()) merger.refuse_gaps();
  return merger.result();
}

}  // namespace fanfold
