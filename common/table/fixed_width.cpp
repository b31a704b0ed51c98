#include "table/fixed_width.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "table/cell_writer.h"
#include "table/kernels.h"
#include "table/plain_row.h"

namespace fanfold {

FixedWidth::FixedWidth(std::vector<FixedField> fields, bool counts_bytes, bool keep_spaces)
    : fields_(std::move(fields)), counts_bytes_(counts_bytes), keep_spaces_(keep_spaces) {
  if (fields_.empty() || fields_.size() > max_columns)
    throw UsageError("a line needs from 1 to 100,000 fields");
  for (const FixedField& field : fields_) places_.insert(places_.end(), {field.begin, field.end});
  std::ranges::sort(places_);
  places_.erase(std::unique(places_.begin(), places_.end()), places_.end());
  const auto index = [&](size_t place) -> size_t {
    return std::ranges::lower_bound(places_, place) - places_.begin();
  };
  for (const FixedField& field : fields_) cuts_.push_back({index(field.begin), index(field.end)});
}

std::vector<std::string> FixedWidth::names() const {
  std::vector<std::string> names(fields_.size());
  std::ranges::transform(fields_, names.begin(), &FixedField::name);
  return names;
}

void FixedWidth::find_characters(std::string_view line, std::vector<size_t>& offsets) const {
  offsets.clear();
  size_t place = 0;
  size_t offset = 0;
  for (const size_t next : places_) {
    offset += character_offset(line.substr(offset), next - std::exchange(place, next));
    offsets.push_back(offset);
  }
}

size_t FixedWidth::convert(std::string_view lines, const Marks& marks, size_t start, size_t enough,
                           Buffer& csv) const {
  const CellWriter cells(',', fields_.size());
  const Dialect spaces('\n', std::nullopt);
  const bool is_all_bytes = counts_bytes_ || is_ascii(lines.substr(start));
  const bool keep_spaces = keep_spaces_;
  const bool may_need_quotes = keep_spaces || cells.is_one_column() ||
                               kernels().find_any(lines.substr(start), ",\",\"") < lines.size() - start;
  size_t field_characters = 0;
  for (const FixedField& field : fields_) field_characters += field.end - field.begin;
  std::vector<size_t> character_offsets;

  while (start < lines.size() && csv.size() < enough) {
    const size_t end = marks.next_row_end(start);
    const std::string_view line(&lines[start], end - start);
    start = end + 1 + (lines[end] == '\r' && end + 1 < lines.size() && lines[end + 1] == '\n');
    if (spaces.may_start_blank(*line.data()) && spaces.trim_padded(line).empty()) {
      csv.push_back('\n');
      continue;
    }
    const bool by_bytes = is_all_bytes || is_ascii(line);
    if (!by_bytes) find_characters(line, character_offsets);
    const size_t* offsets = by_bytes ? places_.data() : character_offsets.data();

    const size_t most_bytes = std::min(4 * field_characters, line.size() * fields_.size());
    char* const row = csv.room(2 * most_bytes + CellWriter::room_for(0) * fields_.size());
    char* out = row;
    for (const Cuts cuts : cuts_) {
      const std::string_view field(line.data() + std::min(offsets[cuts.begin], line.size()),
                                   line.data() + std::min(offsets[cuts.end], line.size()));
      const std::string_view value = keep_spaces ? field : spaces.trim_padded(field);
      out = may_need_quotes ? cells.write_value(out, value) : copy_padded(out, value.data(), value.size());
      *out++ = ',';
    }
    csv.set_end(cells.end_row(row, out));
  }
  return start;
}

size_t parse_place(std::string_view text, std::string_view context) {
  const size_t place = whole_number<size_t>(text).value_or(SIZE_MAX);
  if (place > max_row_size) {
    throw UsageError(fmt::format("{}: {} is not a place in a line", context, excerpt(text)));
  }
  return place;
}

std::vector<FixedField> parse_fixed_fields(const std::vector<std::string>& lists) {
  std::vector<FixedField> fields;
  for (const std::string& list : lists) {
    for (const std::string& item : split_list(list)) {
      const size_t sign = item.rfind('=');
      const std::string context = "--fixed " + item;
      if (sign == item.npos || sign == 0) throw UsageError(context + ": a field is NAME=FROM-TO");
      const std::string_view range = std::string_view(item).substr(sign + 1);
      const size_t dash = range.find('-');
      const size_t from = parse_place(range.substr(0, dash), context);
      const size_t to = dash == range.npos ? from : parse_place(range.substr(dash + 1), context);
      if (from == 0 || to < from)
        throw UsageError(context + ": places start at 1, and TO is not before FROM");
      fields.push_back({item.substr(0, sign), from - 1, to});
    }
  }
  return fields;
}

}  // namespace fanfold
