#include "fanout/ledger.h"

#include "base/counters.h"

namespace fanfold {

Ledger::Ledger(const File& file, const Terms& terms, std::optional<ManifestReader> earlier, Naming& naming,
               uint64_t most_files)
    : writer_(file, terms),
      earlier_(std::move(earlier)),
      next_earlier_(earlier_ ? earlier_->next() : std::nullopt),
      naming_(naming),
      most_files_(most_files) {}

void Ledger::add(ManifestRow row) {
  if (++file_count_ > most_files_) throw too_many_files_error(most_files_);
  writer_.add(std::move(row));
}

ManifestRow* Ledger::earlier_row(const Portion& portion) {
  while (next_earlier_ && next_earlier_->path < portion.name)
    add(*std::exchange(next_earlier_, earlier_->next()));
  if (!next_earlier_ || next_earlier_->path != portion.name) return nullptr;
  const std::vector<std::string> key = naming_.values_of(portion.label);
  if (!key.empty() && key != next_earlier_->key)
    throw shared_file_error(portion.name, next_earlier_->key, key);
  return &*next_earlier_;
}

void Ledger::enter(const Portion& portion) {
  if (!portion.is_last) return;
  ManifestRow row = earlier_row(portion) != nullptr
                        ? *std::exchange(next_earlier_, earlier_->next())
                        : ManifestRow{std::string(portion.name), 0, naming_.values_of(portion.label)};
  row.rows += portion.rows;
  counters.rows_written += portion.rows;
  add(std::move(row));
}

void Ledger::finish() {
  while (next_earlier_) add(*std::exchange(next_earlier_, earlier_->next()));
  writer_.flush();
}

}  // namespace fanfold
