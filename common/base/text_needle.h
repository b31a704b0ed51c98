#pragma once

#include <string>
#include <string_view>

namespace fanfold {

// Text to look for in many cells, which are too short for memmem to repay its setting up.
class Needle {
 public:
  explicit Needle(std::string_view text, bool ignore_ascii_case = false)
      : text_(text), case_bit_(ignore_ascii_case ? 0x20 : 0) {}

  size_t size() const { return text_.size(); }
  // The first place at or after `from`, or npos.
  size_t find(std::string_view padded, size_t from) const;
  bool is_in(std::string_view padded) const { return find(padded, 0) != padded.npos; }

 private:
  std::string text_;
  char case_bit_;
};

}  // namespace fanfold
