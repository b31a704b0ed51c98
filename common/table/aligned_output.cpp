#include "table/aligned_output.h"

#include <algorithm>

#include "base/text.h"
#include "table/plain_row.h"

namespace fanfold {
namespace {

constexpr size_t rows_measured = 1000;
constexpr size_t bytes_measured = 4 << 20;
// A longer cell pushes the rest of its own row aside, and not that of all the others.
constexpr size_t widest_column = 256;

class AlignedOutput : public Output {
 public:
  AlignedOutput(std::unique_ptr<Output> output, char separator)
      : output_(std::move(output)), dialect_(separator) {}

  void write(std::string_view rows) override {
    while (!rows.empty()) {
      const std::string_view before = rows;
      const std::vector<std::string> cells = take_row(rows);
      if (!measuring_) {
        print(cells);
        continue;
      }
      widths_.resize(std::max(widths_.size(), cells.size()));
      for (size_t column = 0; column < cells.size(); ++column) {
        widths_[column] = std::clamp(display_width(cells[column]), widths_[column], widest_column);
      }
      held_ += before.substr(0, before.size() - rows.size());
      // The header is not one of the rows.
      if (++held_rows_ > rows_measured || held_.size() > bytes_measured) print_held();
    }
  }
  void flush() override { output_->flush(); }
  void finish() override {
    print_held();
    output_->finish();
  }

 private:
  std::vector<std::string> take_row(std::string_view& rows) const {
    const PlainRow row = parse_row(rows, dialect_, true);
    rows.remove_prefix(std::min(rows.size(), row.text.size() + 1));
    std::vector<std::string> cells = values_of(row, dialect_);
    for (std::string& cell : cells) cell = printable(cell);
    return cells;
  }

  void print_held() {
    measuring_ = false;
    write(std::exchange(held_, {}));
  }

  void print(const std::vector<std::string>& cells) {
    std::string line;
    for (size_t column = 0; column < cells.size(); ++column) {
      const size_t width = column < widths_.size() ? widths_[column] : 0;
      line += cells[column];
      line.append(width - std::min(width, display_width(cells[column])) + 2, ' ');
    }
    line.resize(line.find_last_not_of(' ') + 1);
    output_->write(line + '\n');
  }

  std::unique_ptr<Output> output_;
  Dialect dialect_;
  bool measuring_ = true;
  std::string held_;
  size_t held_rows_ = 0;
  std::vector<size_t> widths_;
};

}  // namespace

std::unique_ptr<Output> align_columns(std::unique_ptr<Output> output, char separator) {
  return std::make_unique<AlignedOutput>(std::move(output), separator);
}

}  // namespace fanfold
