#include "keyed/aggregate.h"

namespace fanfold {

void StateHeap::keep(Place& place, std::string_view bytes) {
  Label label = place == 0 ? Label{} : load<Label>(bytes_.data() + (size_t{place} - 1) * unit);
  if (place == 0 || bytes.size() > label.room) {
    // Doubling keeps what is left behind smaller than what is in use.
    label.room = (std::max<size_t>(bytes.size(), 2 * label.room) + unit - 1) / unit * unit;
    place = bytes_.size() / unit + 1;
    bytes_.resize(bytes_.size() + unit + label.room);
  }
  label.size = bytes.size();
  bytes.copy(store(bytes_.data() + (size_t{place} - 1) * unit, label), bytes.size());
}

}  // namespace fanfold
