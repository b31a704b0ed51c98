#include "job/table.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/counters.h"
#include "base/error.h"
#include "base/text.h"
#include "table/column_list.h"

namespace fanfold {
Table::Table(Input input, Resources resources)
    : input_(std::move(input)), resources_(std::move(resources)), shares_(shares_of(input_)) {
  const uint64_t counted_before = counters.bytes_read;
  for (; first_file_ < input_.files.size(); ++first_file_) {
    auto reader = std::make_unique<FileReader>(input_, resources_, first_file_);
    reader->open();
    if (reader->preamble().empty) continue;
    first_ = reader->take_preamble();
    first_reader_ = std::move(reader);
    break;
  }
  bytes_counted_ = counters.bytes_read - counted_before;
  std::erase_if(shares_, [&](const FileShare& share) { return share.file < first_file_; });
  name_columns();
}

void Table::name_columns() {
  std::vector<std::string> names;
  if (!input_.names) names.swap(first_.names);
  names.resize(first_.width);
  if (input_.fixed) {
    names = input_.fixed->names();
    first_.empty = false;
    first_.width = first_.filled_width = names.size();
    first_.dialect = Dialect();
  }
  if (input_.names) {
    const size_t count = input_.names->size();
    const bool may_be_padded = first_.names.empty() && !input_.fixed && input_.reading.rules.pad;
    if (!first_.empty && (count < first_.filled_width || (count > first_.width && !may_be_padded))) {
      throw UsageError(
          fmt::format("--names gives {} for {}", counted(count, "name"), counted(first_.width, "column")));
    }
    names = *input_.names;
    std::vector<ChosenColumn> columns;
    columns.reserve(names.size());
    for (const std::string& name : names) columns.push_back({columns.size(), name, !name.empty()});
    refuse_name_clashes(columns);
    first_.header_row = {};
  }
  if (names.empty()) return;
  has_names_ = input_.names || input_.fixed || input_.reading.has_header;
  header_ = Header(std::move(names));
  if (input_.reading.has_header) header_.set_first_lines(first_.first_lines, first_.first_line);
}

char Table::default_out_separator() const {
  return usual_separators.find(dialect().separator()) == std::string_view::npos ? ',' : dialect().separator();
}

std::unique_ptr<FileReader> Table::take_reader(size_t file) {
  if (file == first_file_) return std::move(first_reader_);
  return std::make_unique<FileReader>(input_, resources_, file);
}

std::span<const std::string> Table::first_names() const {
  return input_.names || !input_.reading.has_header ? first_.names : header_.names();
}

}  // namespace fanfold
