#pragma once

#include <cstdint>
#include <optional>

#include "fanout/manifest.h"
#include "fanout/naming.h"
#include "fanout/portion.h"

namespace fanfold {

// Writes a manifest: the files of an earlier one, if any, merged with those of this run.
class Ledger {
 public:
  Ledger(const File& file, const Terms& terms, std::optional<ManifestReader> earlier, Naming& naming,
         uint64_t most_files);

  // These take portions in the order of their names.
  // The earlier row for the portion's file, if there is one. It is an error if that has another key.
  ManifestRow* earlier_row(const Portion& portion);
  void enter(const Portion& portion);

  void finish();

 private:
  void add(ManifestRow row);

  ManifestWriter writer_;
  std::optional<ManifestReader> earlier_;
  std::optional<ManifestRow> next_earlier_;
  Naming& naming_;
  uint64_t most_files_;
  uint64_t file_count_ = 0;
};

}  // namespace fanfold
