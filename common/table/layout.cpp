#include "table/layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"

namespace fanfold {
namespace {

constexpr uint32_t missing = UINT32_MAX;
constexpr uint32_t ambiguous = UINT32_MAX - 1;

size_t named_width(std::span<const std::string> names) {
  size_t width = names.size();
  while (width > 0 && names[width - 1].empty()) --width;
  return width;
}

// Pairs the columns that are still missing with the file's unused ones, where `spell` makes their names
// equal.
void match_names(std::span<const std::string> first, std::span<const std::string> file,
                 std::string (*spell)(std::string_view), std::vector<uint32_t>& positions,
                 std::vector<bool>& used) {
  // There may be 100,000 names, so their spellings are not kept.
  struct Holder {
    size_t hash;
    uint32_t index;
    bool in_file;
  };
  const auto spelling = [&](Holder holder) { return spell((holder.in_file ? file : first)[holder.index]); };
  std::vector<Holder> holders;
  const auto add = [&](uint32_t index, bool in_file) {
    holders.push_back({std::hash<std::string>()(spelling({0, index, in_file})), index, in_file});
  };
  for (uint32_t column = 0; column < first.size(); ++column) {
    if (positions[column] == missing) add(column, false);
  }
  for (uint32_t position = 0; position < file.size(); ++position) {
    if (!used[position]) add(position, true);
  }
  std::ranges::stable_sort(holders, {}, &Holder::hash);
  for (auto begin = holders.begin(); begin != holders.end();) {
    const auto others =
        std::find_if(begin, holders.end(), [&](Holder holder) { return holder.hash != begin->hash; });
    const std::string name = spelling(*begin);
    const auto end =
        std::stable_partition(begin + 1, others, [&](Holder holder) { return spelling(holder) == name; });
    const std::span of_name(std::exchange(begin, end), end);
    if (of_name.front().in_file || !of_name.back().in_file) continue;
    for (const Holder holder : of_name) {
      if (holder.in_file) {
        used[holder.index] = true;
      } else {
        positions[holder.index] = of_name.size() == 2 ? of_name.back().index : ambiguous;
      }
    }
  }
}

void match_by_name(Layout& layout, const Demand& demand, std::span<const std::string> first,
                   std::span<const std::string> file, const std::string& filename) {
  const std::span first_named = first.first(named_width(first));
  const std::span file_named = file.first(named_width(file));
  std::vector<bool> used(file.size());
  layout.positions.assign(first.size(), missing);
  if (std::ranges::equal(first_named, file_named)) {
    std::iota(layout.positions.begin(), layout.positions.end(), 0);
    std::fill_n(used.begin(), file_named.size(), true);
  }
  match_names(
      first_named, file_named, [](std::string_view name) { return std::string(name); }, layout.positions,
      used);
  match_names(first_named, file_named, loose_name, layout.positions, used);
  // Unnamed columns at the end come of trailing separators, and are empty in a file that has fewer.
  for (size_t column = first_named.size(); column < first.size(); ++column) {
    const size_t position = layout.positions[column] = file_named.size() + column - first_named.size();
    if (position < used.size()) used[position] = true;
  }

  layout.width = file.size();
  for (const auto* columns : {&demand.valued, &demand.copied}) {
    for (const size_t column : *columns) {
      const uint32_t position = layout.positions[column];
      if (position == missing) {
        throw Error(
            fmt::format("{}: the header lacks the first file's column {}", filename, excerpt(first[column])),
            "files are matched by column name; -n reads files that have no header");
      }
      if (position == ambiguous) {
        throw Error(
            fmt::format("{}: several columns are named {}, and the header differs from the first file's",
                        filename, excerpt(first[column])));
      }
      layout.width = std::max<size_t>(layout.width, position + 1);
    }
  }
  for (size_t position = 0; demand.whole_rows && position < file.size(); ++position) {
    if (used[position]) continue;
    if (!file[position].empty()) {
      throw Error(fmt::format("{}: column {} is not in the first file", filename, excerpt(file[position])),
                  "-c chooses the columns to keep");
    }
    layout.must_be_empty.push_back(position);
  }
}

void plan_copies(Layout& layout, const Demand& demand) {
  std::vector<size_t> copies(layout.width);
  for (const size_t column : demand.copied) {
    const uint32_t position = layout.copied.emplace_back(layout.positions[column]);
    layout.most_copies = std::max(layout.most_copies, ++copies[position]);
    if (layout.runs.empty() || layout.runs.back().to != position) layout.runs.push_back({position, position});
    ++layout.runs.back().to;
  }
  layout.copies_verbatim =
      !demand.trims && layout.dialect.separator() == demand.out_separator && layout.dialect.quote() == '"';
}

void choose_boundaries(Layout& layout, const Demand& demand) {
  std::vector<bool> needed(layout.width + 1);
  const auto need = [&](size_t from, size_t to) { needed[from] = needed[to] = true; };
  need(0, layout.width);
  for (const size_t column : demand.valued) need(layout.positions[column], layout.positions[column] + 1);
  for (const uint32_t position : layout.must_be_empty) need(position, position + 1);
  for (const Layout::Run& run : layout.runs) need(run.from, run.to);
  if (!layout.copies_verbatim) {
    for (const uint32_t position : layout.copied) need(position, position + 1);
  }
  for (size_t boundary = 0; boundary < needed.size(); ++boundary) {
    layout.slots.push_back(layout.boundaries.size());
    if (needed[boundary]) layout.boundaries.push_back(boundary);
  }
  layout.every_slot.resize(needed.size());
  std::iota(layout.every_slot.begin(), layout.every_slot.end(), 0);
}

}  // namespace

Layout lay_out(const Demand& demand, size_t table_width, std::span<const std::string> first_names,
               std::span<const std::string> file_names, const Dialect& dialect, const std::string& filename) {
  Layout layout;
  layout.dialect = dialect;
  if (std::ranges::equal(file_names, first_names)) {
    layout.width = std::max(table_width, file_names.size());
    layout.positions.resize(table_width);
    std::iota(layout.positions.begin(), layout.positions.end(), 0);
  } else {
    match_by_name(layout, demand, first_names, file_names, filename);
  }
  layout.named_width = file_names.empty() ? layout.width : named_width(file_names);
  plan_copies(layout, demand);
  choose_boundaries(layout, demand);
  return layout;
}

}  // namespace fanfold
