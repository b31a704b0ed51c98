#include "job/layout_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/counters.h"
#include "base/error.h"
#include "job/job.h"

namespace fanfold {
namespace {

std::vector<FixedField> read_fields(const std::string& path) {
  Input input;
  input.files = {path};
  Table table(std::move(input), {});
  Job job;
  for (const char* name : {"column", "start", "length"}) {
    const std::vector<size_t> found = table.header().matches(name);
    if (found.size() != 1)
      throw UsageError(fmt::format("{}: a layout has one each of column, start and length", path));
    job.demand.valued.push_back(found[0]);
  }
  std::vector<FixedField> fields;
  job.make_step = [&, columns = job.demand.valued](unsigned) {
    return [&](Rows& rows, Selection selection, Parcel&) {
      for (const uint32_t& row : selection) {
        std::string_view cells[3];
        for (size_t index = 0; index < 3; ++index) rows.values(columns[index], {&row, 1}, &cells[index]);
        const std::string context = fmt::format("{}: field {}", path, excerpt(cells[0]));
        const size_t start = parse_place(cells[1], context);
        fields.push_back({std::string(cells[0]), start, start + parse_place(cells[2], context)});
      }
    };
  };
  run_job(table, std::move(job));
  // A layout is no part of the input.
  counters.bytes_read = counters.rows_read = counters.rows_skipped = 0;
  return fields;
}

}  // namespace

std::vector<FixedField> read_layout_table(const std::string& path, std::optional<size_t> base) {
  std::vector<FixedField> fields = read_fields(path);
  if (fields.empty()) throw UsageError(fmt::format("{}: the layout has no fields", path));
  const size_t least = std::ranges::min(fields, {}, &FixedField::begin).begin;
  if (!base && least > 1) {
    throw UsageError(
        fmt::format("{}: the least start is {}, so starts may count from 0 or from 1", path, least),
        "say which with --layout-base 0 or --layout-base 1");
  }
  const size_t first_place = base.value_or(least);
  if (first_place > least) throw UsageError(fmt::format("{}: a start is 0, against --layout-base 1", path));
  for (FixedField& field : fields) {
    field.begin -= first_place;
    field.end -= first_place;
  }
  return fields;
}

}  // namespace fanfold
