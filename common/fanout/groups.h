#pragma once

#include <cstdint>

#include "base/pages.h"
#include "fanout/bundles.h"
#include "fanout/portion.h"
#include "keyed/key_table.h"

namespace fanfold {

// Rows in memory, grouped by file. Each file's lie in a chain of chunks, which grow as more come.
class Groups {
 public:
  Groups(Naming& naming, size_t memory);

  size_t file_count() const { return table_.size(); }
  // The files that have rows here, and the size of those.
  size_t filled_count() const { return filled_count_; }
  size_t text_size() const { return text_size_; }
  // The text_size() beyond which more would not make writing it quicker.
  size_t ample_text() const;

  // Whether the rows fit in its memory.
  bool find_room_for(const Bundles& bundles);
  // An empty bundle gives its label a file.
  void add(const Bundles& bundles);

  // Passes on every file, and afterwards keeps all but the text. Two labels with one name are an error.
  void hand_over(const PortionTaker& take);

 private:
  struct Chunk;
  struct Group;

  Group& group(uint32_t id) const;
  std::string_view name(uint32_t id) const;
  void name_labels_from(uint32_t first_id);
  size_t room_for_text(Keys new_labels) const;
  void add_chunk(Group& to, size_t bundle_size);
  void sort_by_name();

  Naming& naming_;
  size_t memory_;
  KeyTable table_;
  Pages names_;
  size_t names_size_ = 0;
  Pages order_;
  size_t sorted_count_ = 0;
  Pages text_;
  size_t text_size_ = 0;
  Pages chunks_;
  size_t chunk_count_ = 0;
  size_t largest_chunk_ = 0;
  size_t filled_count_ = 0;
};

}  // namespace fanfold
