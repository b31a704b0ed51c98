#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/file.h"
#include "table/cell_writer.h"

struct csv_parser;

// The CSV that lists a fan-out's files, sorted by path. Its last column is empty, and that column's name
// holds the format's version and the folder's terms, so that they are there even without a row. See
// csvfanout(1).
namespace fanfold {

inline constexpr std::string_view manifest_name = ".manifest";

// Whether a path below the folder would be in the way of the manifest or its drafts.
bool is_reserved_for_manifest(std::string_view name);

// What all jobs that write to one folder must agree on.
struct Terms {
  std::vector<std::string> key_names;
  std::map<std::string, std::string> settings;
};

struct ManifestRow {
  std::string path;  // below the folder
  uint64_t rows = 0;
  std::vector<std::string> key;
};

class ManifestReader {
 public:
  // Nothing where the folder or its manifest does not exist. An error where that file is something else.
  static std::optional<ManifestReader> open(const std::string& folder);
  explicit ManifestReader(File file);

  const Terms& terms() const { return terms_; }
  // Paths ascend and stay inside the folder, or that is an error.
  std::optional<ManifestRow> next();

 private:
  struct ParserDeleter {
    void operator()(csv_parser* parser) const;
  };

  std::optional<std::vector<std::string>> next_cells();
  void read_terms();
  [[noreturn]] void refuse() const;

  File file_;
  uint64_t offset_ = 0;
  bool is_at_end_ = false;
  std::unique_ptr<csv_parser, ParserDeleter> parser_;
  std::deque<std::vector<std::string>> parsed_{1};  // the last is unfinished
  Terms terms_;
  std::string last_path_;
};

class ManifestWriter {
 public:
  ManifestWriter(const File& file, const Terms& terms);

  // In the order of their paths. Key cells that it lacks are empty.
  void add(ManifestRow row);
  void flush();

 private:
  const File& file_;
  size_t width_;
  CellWriter cells_;
  Buffer text_;
};

}  // namespace fanfold
