#include "keyed/source_merge.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "base/error.h"
#include "base/hash.h"
#include "keyed/source_files.h"

namespace fanfold {
namespace {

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

  // Parts of a file agree on its size, and those from one host on its stamp. Parts of a list know nothing of
  // each other's files, so these are looked at now, where they can be.
  void refuse_stale_parts() const {
    constexpr auto hint = "make every part anew that is older than its input";
    std::map<uint64_t, const Entry*> by_host;
    const uint64_t host = this_host();
    for (const Entry& entry : parts_) {
      const Source& source = entry.source;
      const Entry& neighbour = *by_host.try_emplace(source.host, &entry).first->second;
      if (neighbour.source.stamps != source.stamps)
        throw Error(fmt::format("{} are parts of different inputs: a file changed between them",
                                both(neighbour, entry)),
                    hint);
      if (!source.is_from_list) continue;
      for_each_source_file(source.files, [&](const SourceFile& then) {
        const std::optional<SourceFile> now = then.is_pipe() ? std::nullopt : SourceFile::find(then.path);
        if (!now || (now->size == then.size && (source.host != host || now->stamp == then.stamp))) return;
        throw Error(fmt::format("{} is stale: {} has changed since", names_[entry.state], then.path), hint);
      });
    }
  }

  void refuse_shared_files() const {
    // By path, and by stamp for hard links. Hashes suffice, since a false alarm is no wrong result.
    refuse_shared([](const SourceFile& file) { return hash_bytes(file.path); }, false);
    refuse_shared([](const SourceFile& file) { return file.stamp; }, true);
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
    for (Entry& entry : has_all_parts() ? parts_ : std::span<Entry>()) {
      Source whole;
      whole.files = std::move(entry.source.files);
      entry.source = std::move(whole);
    }
    for (Entry& entry : entries_) {
      std::vector<uint64_t>& numbers = merged.numbers[entry.state];
      numbers.resize(std::max(numbers.size(), entry.number + 1));
      numbers[entry.number] = merged.sources.size();
      merged.sources.push_back(std::move(entry.source));
    }
    return merged;
  }

 private:
  void refuse_shared(uint64_t (*identity)(const SourceFile&), bool only_links) const {
    struct Use {
      uint64_t file;
      uint32_t entry;
      bool counts;

      auto operator<=>(const Use&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
    };
    std::vector<Use> uses;
    for (uint32_t entry = 0; entry < entries_.size(); ++entry) {
      for_each_source_file(entries_[entry].source.files, [&](const SourceFile& file) {
        uses.push_back({identity(file), entry, !only_links || file.has_other_names});
      });
    }
    std::sort(uses.begin(), uses.end());
    const auto twice = std::ranges::adjacent_find(uses, [&](const Use& one, const Use& other) {
      if (one.file != other.file || !(one.counts || other.counts)) return false;
      const Entry &first = entries_[one.entry], &second = entries_[other.entry];
      return first.state != second.state && !(first.source.is_part() && second.source.is_part());
    });
    if (twice == uses.end()) return;
    const Entry& later = entries_[twice[1].entry];
    for_each_source_file(later.source.files, [&](const SourceFile& file) {
      if (identity(file) != twice->file) return;
      throw Error(fmt::format("{} both hold the same input, {}", both(entries_[twice->entry], later),
                              file.is_pipe() ? "a pipe" : file.path));
    });
  }

  std::string both(const Entry& one, const Entry& other) const {
    return fmt::format("{} and {}", names_[one.state], names_[other.state]);
  }

  const std::vector<std::string>& names_;
  std::vector<Entry> entries_;
  std::span<Entry> parts_;
};

}  // namespace

MergedSources merge_sources(const std::vector<std::string>& names, std::vector<std::vector<Source>> sources,
                            bool for_result) {
  Merger merger(names, std::move(sources));
  merger.refuse_strange_parts();
  merger.refuse_stale_parts();
  merger.refuse_shared_files();
  if (for_result && !merger.has_all_parts()) merger.refuse_gaps();
  return merger.result();
}

}  // namespace fanfold
