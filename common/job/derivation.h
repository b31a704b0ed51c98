#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "expr/expression.h"
#include "table/header.h"
#include "table/rows.h"

namespace fanfold {

// What happens to rows before a tool's step: conditions drop some, and then columns are added to the others.
class Derivation {
 public:
  struct Recipe {
    std::vector<std::string> conditions;
    bool inverted = false;               // each condition keeps exactly the rows that it would drop
    std::vector<std::string> additions;  // NAME=EXPR
  };

  Derivation(Header header, const Recipe& recipe, const Spelling& spelling);

  // With the added columns.
  const Header& header() const { return header_; }
  void add_columns_read(std::vector<size_t>& columns) const;
  size_t memory_for_each_thread(size_t block_size) const;

  // One thread's state.
  class Worker {
   public:
    Worker(const Derivation& derivation, size_t regex_memory);
    // The rows that are kept and have no fault. `out` may be the selection's own storage.
    Selection apply(Rows& rows, Selection selection, uint32_t* out);

   private:
    void check_encoding(const Rows& rows);

    const Derivation& derivation_;
    std::string_view checked_file_;
    std::vector<Evaluator> conditions_;
    std::vector<Evaluator> additions_;
  };

 private:
  size_t regex_count() const;

  Header header_;
  bool inverted_;
  bool has_non_ascii_text_ = false;
  mutable std::once_flag encoding_noticed_;
  std::vector<Expression> conditions_;
  std::vector<Expression> additions_;
};

}  // namespace fanfold
