#include "fanout/path_list.h"

#include "io/output.h"
#include "io/path.h"

namespace fanfold {

PathList::PathList(const std::string& folder, char terminator, const Resources& resources)
    : prefix_(join_path(folder, "")),
      terminator_(terminator),
      space_(resources.memory / 32, resources.tmpdir) {}

void PathList::add(std::string_view name) {
  latest_.append(prefix_);
  latest_.append(name);
  latest_.push_back(terminator_);
  if (latest_.size() < 64 << 10) return;
  earlier_.write_piece(latest_.view());
  latest_.clear();
}

void PathList::print() {
  const std::unique_ptr<Output> output = open_standard_output();
  for (Buffer piece; earlier_.read_piece(piece);) output->write(piece.view());
  output->write(latest_.view());
  output->finish();
}

}  // namespace fanfold
