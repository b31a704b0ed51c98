#include "job/file_layouts.h"

#include <algorithm>

namespace fanfold {

std::shared_ptr<const Layout> FileLayouts::of(size_t file, FileReader& reader) {
  const std::vector<std::string> names = reader.take_preamble().names;
  const std::span<const std::string> first_names = table_.first_names();
  const auto lay_out_for = [&](std::span<const std::string> file_names, const Dialect& dialect) {
    // --names may leave out the columns that only trailing separators make.
    const size_t width = table_.header().size();
    return std::make_shared<const Layout>(lay_out(demand_, width,
                                                  first_names.first(std::min(width, first_names.size())),
                                                  file_names, dialect, reader.name()));
  };
  const Dialect& dialect = reader.preamble().dialect;
  const bool is_like_first =
      table_.input().fixed || file == table_.first_file() ||
      (std::ranges::equal(names, first_names) && dialect.separator() == table_.dialect().separator());
  if (!is_like_first) return lay_out_for(names, dialect);
  std::call_once(first_made_, [&] { first_ = lay_out_for(first_names, table_.dialect()); });
  return first_;
}

}  // namespace fanfold
