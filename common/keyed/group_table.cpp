#include "keyed/group_table.h"

namespace fanfold {
namespace {

constexpr size_t least_size_for_forecast = 16 << 10;
// The input may end at any time.
constexpr double most_growth_at_once = 8;

}  // namespace

std::optional<GroupTable::Forecast> GroupTable::add(Keys keys, Selection entries, const Update& update,
                                                    RunBuilder& out) {
  std::optional<Forecast> forecast;
  if (memory_with(keys) > memory_) {
    if (table_.size() > size_at_forecast_) forecast = make_forecast(true);
    empty(out);
  }
  uint32_t ids[Rows::max_size];
  table_.insert(keys, ids);
  if (measures_.size() > 0) {
    char* states[Rows::max_size];
    table_.find_states({ids, keys.size()}, states);
    update(entries, {states, keys.size()}, space_);
  }
  lookups_since_ += keys.size();
  if (table_.size() >= std::max(least_size_for_forecast, 2 * size_at_forecast_))
    forecast = make_forecast(false);
  // Long keys or values must not stay until this table is used again.
  if (memory_with({}) > memory_) empty(out);
  return forecast;
}

// The share of keys that were found tells how many groups there are in all.
GroupTable::Forecast GroupTable::make_forecast(bool is_full) {
  const auto size = static_cast<double>(table_.size());
  const auto size_before = static_cast<double>(std::exchange(size_at_forecast_, table_.size()));
  const auto lookups = static_cast<double>(std::exchange(lookups_since_, 0));
  const double found = lookups - (size - size_before);
  return {(size + size_before) / 2 * lookups / (found + 1), 1 - found / lookups,
          static_cast<double>(table_.memory_used() + space_.heap.memory()) / size, is_full};
}

void GroupTable::prepare_for(const Forecast& forecast) {
  const double room = static_cast<double>(memory_) / 4 / forecast.group_size;
  table_.reserve(static_cast<size_t>(
      std::min({forecast.groups, room, most_growth_at_once * static_cast<double>(table_.size())})));
}

void GroupTable::pass_on(RunBuilder& out) {
  for (uint32_t id = 0; id < table_.size(); ++id) out.add(table_.key(id), table_.state(id), space_);
  size_at_forecast_ = lookups_since_ = 0;
  space_.heap = {};
}

void GroupTable::empty(RunBuilder& out) {
  // What is kept for longer keys, or for more, may leave no room for the next.
  if (table_.memory_with({}) > memory_) return move_out(out);
  pass_on(out);
  table_.clear();
}

void GroupTable::move_out(RunBuilder& out) {
  pass_on(out);
  table_ = KeyTable(measures_.state_size());
}

}  // namespace fanfold
