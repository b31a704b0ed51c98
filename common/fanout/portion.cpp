#include "fanout/portion.h"

#include "table/first_row.h"

namespace fanfold {

void PortionBatch::begin(const Portion& portion) {
  portions_.push_back(portion);
  first_pieces_.push_back(pieces_.size());
}

void PortionBatch::drop_latest() {
  portions_.pop_back();
  first_pieces_.pop_back();
}

void PortionBatch::pass_on() {
  first_pieces_.push_back(pieces_.size());
  for (size_t index = 0; index < portions_.size(); ++index)
    portions_[index].text = {pieces_.data() + first_pieces_[index],
                             pieces_.data() + first_pieces_[index + 1]};
  take_(portions_);
  portions_.clear();
  first_pieces_.clear();
  pieces_.clear();
}

std::vector<std::string_view> Heading::start(std::span<const std::string_view> text,
                                             std::string& storage) const {
  std::vector<std::string_view> pieces = {header};
  pieces.insert(pieces.end(), text.begin(), text.end());
  if (guards_first_row && !text.empty())
    pieces[0] = storage = take_guarded_first_row(pieces[1], separator, keeps_spaces);
  return pieces;
}

}  // namespace fanfold
