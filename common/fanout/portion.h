#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// Rows on their way to one file. Its views are padded.
struct Portion {
  std::string_view name;
  std::string_view label;
  uint64_t rows = 0;                         // all that this run has had for the file so far
  bool is_first = true;                      // Nothing of this run is in the file yet.
  bool is_last = true;                       // No more follows in this series.
  std::span<const std::string_view> text{};  // in pieces of whole rows
};

// Takes a series of portions in the order of their names, some at a time. One call has a name only once.
using PortionTaker = std::function<void(std::span<const Portion>)>;

// Collects the portions for one call of a taker. It copies no bytes.
class PortionBatch {
 public:
  explicit PortionBatch(const PortionTaker& take) : take_(take) {}

  void begin(const Portion& portion);
  Portion& latest() { return portions_.back(); }
  // It must have no text.
  void drop_latest();
  void add_text(std::string_view piece) { pieces_.push_back(piece); }

  bool empty() const { return portions_.empty(); }
  bool is_full() const { return portions_.size() >= 4096 || pieces_.size() >= 32768; }
  void pass_on();

 private:
  const PortionTaker& take_;
  std::vector<Portion> portions_;
  std::vector<size_t> first_pieces_;
  std::vector<std::string_view> pieces_;
};

// How each file starts.
struct Heading {
  std::string header;  // guarded, and with its line end; empty for none
  char separator = ',';
  bool guards_first_row = false;
  bool keeps_spaces = false;

  // The pieces with which a file that is still empty gets `text`. Some may lie in `storage`.
  std::vector<std::string_view> start(std::span<const std::string_view> text, std::string& storage) const;
};

}  // namespace fanfold
