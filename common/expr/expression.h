#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "base/spelling.h"
#include "table/header.h"
#include "table/rows.h"

namespace fanfold {

enum class Use { condition, value };

// An expression that has been parsed and checked against a header. Threads may share one.
class Expression {
 public:
  // Throws a SyntaxError, or the header's UsageError for an unknown column.
  Expression(std::string_view text, const Header& header, const Spelling& spelling, Use use);

  // The columns that it reads, ascending.
  const std::vector<size_t>& columns() const { return columns_; }
  size_t regex_count() const { return regex_count_; }

 private:
  friend class Evaluator;
  struct Tree;

  std::shared_ptr<const Tree> tree_;
  std::vector<size_t> columns_;
  size_t regex_count_ = 0;
};

// Works out an expression for one thread. A bad cell becomes a fault of its row.
class Evaluator {
 public:
  Evaluator(const Expression& expression, size_t memory_for_each_regex);
  Evaluator(Evaluator&&) noexcept;
  ~Evaluator();

  // For Use::condition: the rows where it holds. `out` may be where the selection is.
  Selection select(Rows& rows, Selection selection, uint32_t* out);
  // For Use::value: sets out[i] to padded text for row selection[i], which lasts as long as the batch.
  void compute(Rows& rows, Selection selection, std::string_view* out);

 private:
  friend class Expression;
  struct Program;

  std::unique_ptr<Program> program_;
  size_t regex_count_;
};

}  // namespace fanfold
