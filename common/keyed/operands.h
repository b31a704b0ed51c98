#pragma once

#include <deque>
#include <vector>

#include "keyed/query.h"
#include "table/typed_values.h"

namespace fanfold {

// One column of a batch, read as far as its aggregates need. Entry i is for row selection[i].
struct Operand {
  enum class Kind { text, ordered, finite };

  size_t column;
  Kind kind;
  TypedValues typed;
  std::vector<std::string_view> values{};
  std::vector<Number> numbers{};  // missing where an ordered value is only a date
  std::vector<Date> dates{};      // missing where it is none; empty if none is
};

// What an aggregate gets of a batch.
struct Batch {
  const Operand* operand;  // null for a count
  const Number* weights;   // null without --weight
  Selection selection;
  uint64_t order;  // of the batch's row 0
};

// Reads each column of a query once, however many aggregates use it. For one thread.
class Operands {
 public:
  Operands(const BoundQuery& bound, const Header& header);

  // Returns the rows that have no fault, which are those that batch() is then about.
  Selection read(Rows& rows, Selection selection);
  Batch batch(size_t measure) const {
    return {by_measure_[measure], weight_ != nullptr ? weight_->numbers.data() : nullptr, selection_, order_};
  }

 private:
  void read_operand(Operand& operand, Rows& rows) const;
  void read_ordered(Operand& operand, Rows& rows) const;

  std::deque<Operand> operands_;
  std::vector<const Operand*> by_measure_;
  const Operand* weight_ = nullptr;
  size_t number_like_date_size_;
  Selection selection_;
  uint64_t order_ = 0;
  uint32_t kept_[Rows::max_size];
};

}  // namespace fanfold
