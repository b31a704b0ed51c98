#pragma once

#include "keyed/aggregate.h"

namespace fanfold {

// A sum of finite numbers that never rounds, so the order of its terms does not matter. All zeros is the sum
// of nothing. It runs in 128 bits at the finest scale that it has met, and sets aside what does not fit.
class ExactSum {
 public:
  void add(Number term, Workspace& space) {
    if (!term.is_small() || !add_quickly(term.coefficient(), term.exponent())) [[unlikely]]
      add_any(term, space);
  }
  // Missing for the sum of nothing.
  Number value(Workspace& space) const;

  void save(Buffer& out, Workspace& space) const;
  void merge(ByteReader& saved, Workspace& space);

 private:
  // So that no scale is 0 but that of an empty sum.
  static constexpr int32_t scale_bias = 1 << 20;
  using Coefficient __attribute__((aligned(8))) = Int128;

  bool add_quickly(int64_t coefficient, int32_t exponent) {
    const auto places = static_cast<uint32_t>(scale_ - scale_bias + exponent);
    Int128 sum = 0;
    if (places >= powers_of_ten<int64_t>.size() ||
        __builtin_add_overflow(coefficient_, Int128{coefficient} * powers_of_ten<int64_t>[places], &sum)) {
      if (scale_ != 0) return false;
      sum = coefficient;
      scale_ = scale_bias - exponent;
    }
    coefficient_ = sum;
    return true;
  }
  void add_any(Number term, Workspace& space);

  Coefficient coefficient_;
  int32_t scale_;  // scale_bias less the exponent
  StateHeap::Place aside_;
};

}  // namespace fanfold
