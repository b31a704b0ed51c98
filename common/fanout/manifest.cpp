#include "fanout/manifest.h"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/error.h"
#include "base/text.h"
#include "io/path.h"
#include "table/first_row.h"

namespace fanfold {
namespace {

constexpr std::string_view key_prefix = "key_";
constexpr std::string_view format_prefix = "fanfold-manifest=";
constexpr std::string_view version = "1";
constexpr size_t columns_besides_key = 3;
constexpr size_t piece_size = 32 << 10;

using Cells = std::vector<std::string>;

bool stays_inside(const std::string& path) {
  const std::string enclosed = '/' + path + '/';
  return path.size() < PATH_MAX && path.find('\0') == path.npos && !is_reserved_for_manifest(path) &&
         enclosed.find("//") == path.npos && enclosed.find("/./") == path.npos &&
         enclosed.find("/../") == path.npos;
}

}  // namespace

bool is_reserved_for_manifest(std::string_view name) {
  return name.substr(0, name.find('/')) == manifest_name ||
         (name.starts_with("..") && name.starts_with(hidden_beside(manifest_name, "")));
}

void ManifestReader::ParserDeleter::operator()(csv_parser* parser) const {
  csv_free(parser);
  delete parser;
}

std::optional<ManifestReader> ManifestReader::open(const std::string& folder) {
  File file = File::try_open(join_path(folder, manifest_name), O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (!file.is_open() && errno == ENOENT) return std::nullopt;
  if (!file.is_open()) file.fail();
  return ManifestReader(std::move(file));
}

ManifestReader::ManifestReader(File file) : file_(std::move(file)), parser_(new csv_parser{}) {
  csv_init(parser_.get(), CSV_STRICT | CSV_STRICT_FINI);
  csv_set_blk_size(parser_.get(), piece_size);
  if (!S_ISREG(file_.status().st_mode)) refuse();
  read_terms();
}

void ManifestReader::refuse() const {
  throw Error(file_.name() + ": is damaged or was not written by csvfanout, so its folder is left as it is",
              "move the folder away, or give -o another");
}

std::optional<Cells> ManifestReader::next_cells() {
  const auto add_cell = [](void* value, size_t size, void* rows) {
    static_cast<std::deque<Cells>*>(rows)->back().emplace_back(
        std::string_view(static_cast<char*>(value), size));
  };
  const auto end_row = [](int, void* rows) { static_cast<std::deque<Cells>*>(rows)->emplace_back(); };
  while (parsed_.size() == 1 && !is_at_end_) {
    std::array<char, piece_size> piece;
    const size_t size = file_.read_some_at(piece.data(), piece.size(), offset_);
    offset_ += size;
    is_at_end_ = size == 0;
    const bool is_csv =
        is_at_end_ ? csv_fini(parser_.get(), add_cell, end_row, &parsed_) == 0
                   : csv_parse(parser_.get(), piece.data(), size, add_cell, end_row, &parsed_) == size;
    // Folding can make a key three times as long as its row.
    if (!is_csv || csv_get_buffer_size(parser_.get()) > 3 * max_row_size + piece_size ||
        parsed_.back().size() > max_columns + columns_besides_key) {
      refuse();
    }
  }
  if (parsed_.size() == 1) return std::nullopt;
  Cells cells = std::move(parsed_.front());
  parsed_.pop_front();
  return cells;
}

void ManifestReader::read_terms() {
  const Cells header = next_cells().value_or(Cells());
  if (header.empty() || !header.back().starts_with(format_prefix)) refuse();
  std::string_view words = std::string_view(header.back()).substr(format_prefix.size());
  const auto take_word = [&] {
    const std::string_view word = words.substr(0, words.find(' '));
    words.remove_prefix(std::min(word.size() + 1, words.size()));
    return word;
  };
  if (const std::string_view found = take_word(); found != version) {
    throw Error(
        fmt::format("{}: has format {}, which this version cannot read", file_.name(), excerpt(found)),
        "use the version that wrote it, or a later one");
  }
  while (!words.empty()) {
    const std::string_view word = take_word();
    const size_t sign = word.find('=');
    if (sign == word.npos) refuse();
    terms_.settings.emplace(word.substr(0, sign), word.substr(sign + 1));
  }
  if (header.size() < columns_besides_key || header[0] != "path" || header[1] != "rows") refuse();
  for (size_t column = 2; column + 1 < header.size(); ++column) {
    if (!header[column].starts_with(key_prefix)) refuse();
    terms_.key_names.push_back(header[column].substr(key_prefix.size()));
  }
}

std::optional<ManifestRow> ManifestReader::next() {
  std::optional<Cells> cells = next_cells();
  if (!cells) return std::nullopt;
  if (cells->size() != terms_.key_names.size() + columns_besides_key) refuse();
  ManifestRow row;
  row.path = std::move(cells->front());
  const std::optional<uint64_t> rows = whole_number<uint64_t>((*cells)[1]);
  if (!rows || row.path <= last_path_ || !stays_inside(row.path)) refuse();
  row.rows = *rows;
  last_path_ = row.path;
  row.key = std::move(*cells);
  row.key.pop_back();
  row.key.erase(row.key.begin(), row.key.begin() + 2);
  return row;
}

ManifestWriter::ManifestWriter(const File& file, const Terms& terms)
    : file_(file), width_(terms.key_names.size() + columns_besides_key), cells_(',', width_) {
  Cells header = {"path", "rows"};
  for (const std::string& name : terms.key_names) header.push_back(std::string(key_prefix) + name);
  header.push_back(fmt::format("{}{}", format_prefix, version));
  for (const auto& [name, value] : terms.settings) header.back() += fmt::format(" {}={}", name, value);
  Buffer row;
  cells_.append_row(row, header);
  std::string_view unguarded = row.view();
  text_.append(take_guarded_first_row(unguarded, ','));
}

void ManifestWriter::add(ManifestRow row) {
  Cells cells;
  cells.reserve(width_);
  cells.push_back(std::move(row.path));
  cells.push_back(std::to_string(row.rows));
  std::ranges::move(row.key, std::back_inserter(cells));
  cells.resize(width_);
  cells_.append_row(text_, cells);
  if (text_.size() >= piece_size) flush();
}

void ManifestWriter::flush() {
  file_.write(text_.view());
  text_.clear();
}

}  // namespace fanfold
