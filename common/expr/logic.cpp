#include "expr/logic.h"

#include <array>

namespace fanfold::expr {
namespace {

class Marks {
 public:
  void add(Selection rows) {
    for (const uint32_t row : rows) marked_[row] = true;
  }
  bool has(uint32_t row) const { return marked_[row]; }
  Selection keep_if(bool marked, Selection selection, uint32_t* out) const {
    return keep(selection, out, [&](size_t i) { return has(selection[i]) == marked; });
  }

 private:
  std::array<bool, Rows::max_size> marked_{};
};

// A test's computed values are of no use after it, and a long chain would pile them up.
Selection select_and_forget(Condition& test, Context& context, Selection selection, uint32_t* out) {
  const Selection result = test.select(context, selection, out);
  context.arena.clear();
  return result;
}

void mark(Condition& test, Context& context, Selection selection, Marks& marks) {
  const Scratch::Array<uint32_t> passed(context.scratch);
  marks.add(select_and_forget(test, context, selection, passed.data()));
}

}  // namespace

Test all_of(std::vector<Test> tests) {
  return make_test([tests = std::move(tests)](Context& context, Selection selection, uint32_t* out) {
    for (const Test& test : tests) {
      selection = select_and_forget(*test, context, selection, out);
      if (selection.empty()) break;
    }
    return selection;
  });
}

Test any_of(std::vector<Test> tests) {
  return make_test([tests = std::move(tests)](Context& context, Selection selection, uint32_t* out) {
    Marks passed;
    const Scratch::Array<uint32_t> storage(context.scratch);
    Selection open = selection;
    for (const Test& test : tests) {
      mark(*test, context, open, passed);
      if (test == tests.back()) break;
      open = passed.keep_if(false, open, storage.data());
      if (open.empty()) break;
    }
    return passed.keep_if(true, selection, out);
  });
}

Test negation(Test test) {
  return make_test([test = std::move(test)](Context& context, Selection selection, uint32_t* out) {
    Marks passed;
    mark(*test, context, selection, passed);
    return passed.keep_if(false, selection, out);
  });
}

Texts truth_of(Test test) {
  return make_source<std::string_view>(
      [test = std::move(test), passing = Arena()](Context& context, Selection selection,
                                                  std::string_view* out) mutable {
        const std::array words{context.arena.copy("false"), context.arena.copy("true")};
        Context inner{context.rows, passing, context.scratch};
        Marks passed;
        mark(*test, inner, selection, passed);
        for (size_t i = 0; i < selection.size(); ++i) out[i] = words[passed.has(selection[i])];
      });
}

}  // namespace fanfold::expr
