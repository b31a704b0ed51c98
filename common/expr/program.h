#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/date.h"
#include "base/number.h"
#include "table/rows.h"

// An expression runs as a tree of these, each of which works through a whole selection at a time. A tree
// belongs to one thread.
namespace fanfold::expr {

// Arrays with a place for each row of a batch. They are not on the stack, which a deep expression would
// exhaust.
class Scratch {
 public:
  template <class T>
  class Array {
   public:
    explicit Array(Scratch& scratch) : scratch_(scratch), items_(reinterpret_cast<T*>(scratch.take())) {
      static_assert(sizeof(T) <= largest_item);
    }
    Array(const Array&) = delete;
    ~Array() { --scratch_.taken_; }

    T* data() const { return items_; }
    T& operator[](size_t index) const { return items_[index]; }

   private:
    Scratch& scratch_;
    T* items_;
  };

 private:
  static constexpr size_t largest_item = 16;

  char* take() {
    if (taken_ == arrays_.size()) arrays_.emplace_back();
    char* array = arrays_[taken_].room(Rows::max_size * largest_item);
    ++taken_;
    return array;
  }

  std::vector<Buffer> arrays_;
  size_t taken_ = 0;
};

struct Context {
  Rows& rows;
  Arena& arena;  // for computed values
  Scratch& scratch;
};

template <class T>
class Source {
 public:
  virtual ~Source() = default;
  // Sets out[i] for row selection[i]. Text is padded.
  virtual void get(Context& context, Selection selection, T* out) = 0;
};

class Condition {
 public:
  virtual ~Condition() = default;
  // `out` may be where the selection is.
  virtual Selection select(Context& context, Selection selection, uint32_t* out) = 0;
};

using Texts = std::unique_ptr<Source<std::string_view>>;
using Numbers = std::unique_ptr<Source<Number>>;
using Dates = std::unique_ptr<Source<Date>>;
// A test may clear the arena of its context.
using Test = std::unique_ptr<Condition>;

// What a source gives for a selection, in a scratch array.
template <class T>
class Values : public Scratch::Array<T> {
 public:
  Values(const std::unique_ptr<Source<T>>& source, Context& context, Selection selection)
      : Scratch::Array<T>(context.scratch) {
    source->get(context, selection, this->data());
  }
};

// These make a node from a function with the parameters of get() or select().
template <class T, class Get>
std::unique_ptr<Source<T>> make_source(Get get) {
  struct Made : Source<T> {
    explicit Made(Get&& function) : run(std::move(function)) {}
    void get(Context& context, Selection selection, T* out) override { run(context, selection, out); }
    Get run;
  };
  return std::make_unique<Made>(std::move(get));
}

template <class Select>
Test make_test(Select select) {
  struct Made : Condition {
    explicit Made(Select&& function) : run(std::move(function)) {}
    Selection select(Context& context, Selection selection, uint32_t* out) override {
      return run(context, selection, out);
    }
    Select run;
  };
  return std::make_unique<Made>(std::move(select));
}

// The rows selection[i] for which holds(i), with no branch on the outcome.
template <class Holds>
[[gnu::always_inline]] inline Selection keep(Selection selection, uint32_t* out, Holds holds) {
  size_t kept = 0;
  for (size_t i = 0; i < selection.size(); ++i) {
    const bool wanted = holds(i);
    out[kept] = selection[i];
    kept += wanted;
  }
  return {out, kept};
}

// The rows for which holds(value).
template <class T, class Holds>
Test test_each(std::unique_ptr<Source<T>> source, Holds holds) {
  return make_test([source = std::move(source), holds = std::move(holds)](
                       Context& context, Selection selection, uint32_t* out) mutable {
    const Values<T> values(source, context, selection);
    return keep(selection, out, [&](size_t i) { return holds(values[i]); });
  });
}

// The rows for which holds(left value, right value).
template <class T, class Holds>
Test test_pairs(std::unique_ptr<Source<T>> left, std::unique_ptr<Source<T>> right, Holds holds) {
  return make_test([left = std::move(left), right = std::move(right), holds](
                       Context& context, Selection selection, uint32_t* out) {
    const Values<T> a(left, context, selection), b(right, context, selection);
    return keep(selection, out, [&](size_t i) { return holds(a[i], b[i]); });
  });
}

}  // namespace fanfold::expr
