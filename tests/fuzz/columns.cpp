#include "base/error.h"
#include "table/cell_writer.h"
#include "table/column_list.h"
#include "table/fixed_width.h"
#include "targets.h"

namespace fanfold::fuzz {

// A list, then a header's names, one a line.
void columns(std::string_view bytes) {
  const std::string list = take_line(bytes);
  std::vector<std::string> names;
  while (!bytes.empty()) names.push_back(take_line(bytes));
  const Header header = names.empty() ? Header() : Header(names);
  try {
    for (const ChosenColumn& chosen : choose_columns({list}, header, Renaming::allowed)) {
      require(chosen.column < header.size(), "a chosen column exists");
      require(chosen.renamed || header.absent() || chosen.name == names[chosen.column], "it keeps its name");
    }
  } catch (const UsageError&) {
  }
  try {
    for (const FixedField& field : parse_fixed_fields({list}))
      require(field.begin < field.end, "a field has room");
  } catch (const UsageError&) {
  }
  if (names.empty() || std::ranges::count(names, names[0]) > 1) return;
  require(numbers_of(choose_columns({quoted(std::string_view(names[0]))}, header)) == std::vector<size_t>{0},
          "in quotes, any name means its column");
}

}  // namespace fanfold::fuzz
