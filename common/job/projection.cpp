#include "job/projection.h"

#include "base/error.h"
#include "table/plain_row.h"

namespace fanfold {
namespace {

std::vector<ChosenColumn> choose_output(const Header& input, const Header& header,
                                        const Projection::Choice& choice) {
  std::vector<ChosenColumn> columns = choose_columns(choice.columns, input, Renaming::allowed);
  if (choice.columns.empty()) {
    columns.reserve(header.size());
    for (size_t column = 0; column < input.size(); ++column) columns.push_back({column, input.name(column)});
  }
  std::vector<bool> excluded(input.size());
  for (const ChosenColumn& chosen : choose_columns(choice.excluded, input)) excluded[chosen.column] = true;
  if (input.absent()) return columns;
  std::erase_if(columns, [&](const ChosenColumn& chosen) { return excluded[chosen.column]; });
  for (size_t column = input.size(); column < header.size(); ++column)
    columns.push_back({column, header.name(column), true});
  if (columns.empty()) throw UsageError("no column is left to write");
  if (columns.size() > max_columns) throw UsageError("the output would have more than 100,000 columns");
  refuse_name_clashes(columns);
  return columns;
}

Demand demand_for(const std::vector<ChosenColumn>& columns, const Header& input,
                  const Projection::Choice& choice) {
  Demand demand{{}, numbers_of(columns), choice.columns.empty(), choice.separator, choice.trims};
  std::erase_if(demand.copied, [&](size_t column) { return column >= input.size(); });
  return demand;
}

}  // namespace

Projection::Projection(const Table& table, const Header& header, const Choice& choice)
    : columns_(choose_output(table.header(), header, choice)),
      demand_(demand_for(columns_, table.header(), choice)),
      writer_(demand_, columns_.size() - demand_.copied.size()) {
  if (!table.has_names()) return;
  const CellWriter& cells = writer_.cells();
  // The spaces around a name are never part of it.
  const Dialect names(table.dialect().separator(), table.dialect().quote());
  const std::vector<std::string_view> spellings = parse_row(table.header_row(), names, true).cells;
  Buffer row;
  Arena arena;
  for (const ChosenColumn& chosen : columns_) {
    const bool as_written = !chosen.renamed && !choice.trims && !table.header_row().empty();
    const std::string_view text = arena.copy(as_written ? spellings[chosen.column] : chosen.name);
    char* out = row.room(CellWriter::room_for(text.size()) + 2);
    out = as_written ? cells.write_cell(out, text, names, arena) : cells.write_value(out, text);
    *out++ = cells.separator();
    row.set_end(out);
    arena.clear();
  }
  header_row_.assign(row.data(), cells.end_row(row.data(), row.data() + row.size()));
}

Job Projection::job() const {
  return {demand_, [this](unsigned) {
            return [this](Rows& rows, Selection selection, Parcel& parcel) {
              writer_.write(rows, selection, parcel.text);
              parcel.rows += selection.size();
            };
          }};
}

}  // namespace fanfold
