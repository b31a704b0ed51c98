#include "table/dialect.h"

#include <algorithm>

namespace fanfold {

Dialect::Dialect(char separator, std::optional<char> quote, bool keep_spaces)
    : separator_(separator), quote_(quote), keep_spaces_(keep_spaces) {
  kinds_[' '] = kinds_['\t'] = is_space;
  if (quote) kinds_[static_cast<uint8_t>(*quote)] = is_quote;
  kinds_[static_cast<uint8_t>(separator)] = is_separator;
  kinds_['\r'] = kinds_['\n'] = is_line_end;
}

std::string_view Dialect::unquote(std::string_view cell, std::string_view core, Arena& arena) const {
  const char quote = core[0];
  std::string_view inner = core.substr(1, core.size() - 2);
  size_t doubled = inner.find(quote);
  const bool with_spaces = keep_spaces_ && core.size() != cell.size();
  if (doubled == inner.npos && !with_spaces) return inner;

  char* const copy = arena.allocate(cell.size());
  char* end = with_spaces ? std::copy(cell.begin(), core.begin(), copy) : copy;
  for (; doubled != inner.npos; doubled = inner.find(quote)) {
    end += inner.copy(end, doubled + 1);
    inner.remove_prefix(doubled + 2);
  }
  end += inner.copy(end, inner.size());
  if (with_spaces) end = std::copy(core.end(), cell.end(), end);
  return {copy, end};
}

}  // namespace fanfold
