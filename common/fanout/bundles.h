#pragma once

#include <optional>

#include "fanout/naming.h"
#include "job/job.h"
#include "keyed/key_table.h"
#include "table/row_writer.h"

// A bundle is one or more written rows with the same label. All threads make them, and one files them, so
// the fewer there are the better.
namespace fanfold {

// Bundle i has rows[i] rows, and ends at ends[i] in the padded `text`.
struct Bundles {
  Keys labels;
  const char* text;
  uint32_t start;
  const uint32_t* ends;
  const uint32_t* rows;

  size_t bytes() const { return ends[labels.size() - 1] - start; }
};

// Writes rows to a parcel, on one thread. As long as there are few labels, a batch makes one bundle for each.
class Bundler {
 public:
  // Both outlast it.
  Bundler(const Scheme& scheme, const std::vector<size_t>& key, const RowWriter& writer)
      : scheme_(scheme), key_(key), writer_(writer), labeller_(scheme, key) {}

  void write(Rows& rows, Selection selection, Parcel& parcel);

 private:
  void write_by_label(Rows& rows, Selection selection, Keys labels, Parcel& parcel);

  const Scheme& scheme_;
  const std::vector<size_t>& key_;
  const RowWriter& writer_;
  Labeller labeller_;
  std::optional<KeyTable> few_labels_{std::in_place};
};

void for_each_batch(const Parcel& parcel, const std::function<void(const Bundles&)>& take);

}  // namespace fanfold
