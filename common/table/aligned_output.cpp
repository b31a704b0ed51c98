#include "table/aligned_output.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/text.h"
#include "table/marks.h"

namespace fanfold {
namespace {

constexpr size_t rows_measured = 1000;
constexpr size_t bytes_measured = 4 << 20;
// A longer cell pushes the rest of its own row aside, and not that of all the others.
constexpr size_t widest_column = 256;
constexpr size_t gap = 2;
constexpr size_t printed_at_once = 64 << 10;

class AlignedOutput : public Output {
 public:
  AlignedOutput(std::unique_ptr<Output> output, char separator)
      : output_(std::move(output)), dialect_(separator) {}

  void write(std::string_view rows) override {
    if (rows.empty()) return;
    const size_t start = held_.size();
    held_.append(rows);
    if (!rows.ends_with('\n')) held_.push_back('\n');
    if (is_measuring()) measure(held_.view().substr(start));
    if (!is_measuring()) print_held();
  }
  void flush() override { output_->flush(); }
  void finish() override {
    print_held();
    output_->finish();
  }

 private:
  struct Shown {
    std::string_view text;  // padded
    size_t width;
  };

  // The header is not one of the rows.
  bool is_measuring() const { return measured_rows_ <= rows_measured && measured_bytes_ <= bytes_measured; }

  Shown show(std::string_view cell) {
    const std::string_view value = dialect_.value(cell, arena_);
    // Bytes beyond ASCII are below zero.
    if (!any_byte(value, [](Bytes bytes) { return (bytes < ' ') | (bytes == 0x7F); })) [[likely]] {
      return {value, value.size()};
    }
    const std::string_view text = arena_.copy(printable(value));
    return {text, display_width(text)};
  }

  // Visits the cells of the scanned row at `start`, and returns where the next row starts.
  template <class Visit>
  size_t visit_row(std::string_view rows, size_t start, Visit visit) {
    for (size_t column = 0;; ++column) {
      const size_t end = marks_.next_cell_end(start);
      visit(column, show({rows.data() + start, end - start}));
      start = end + 1;
      if (rows[end] == '\n') return start;
    }
  }

  void measure(std::string_view rows) {
    marks_.scan(rows, dialect_);
    for (size_t start = 0; start < marks_.rows_size && is_measuring(); ++measured_rows_) {
      const size_t end = visit_row(rows, start, [&](size_t column, Shown cell) {
        if (column == widths_.size()) widths_.push_back(0);
        widths_[column] = std::clamp(cell.width, widths_[column], widest_column);
      });
      measured_bytes_ += end - std::exchange(start, end);
    }
  }

  void print_held() {
    if (held_.empty()) return;
    marks_.scan(held_.view(), dialect_);
    for (size_t start = 0; start < marks_.rows_size;) {
      start = print_row(start);
      if (lines_.size() < printed_at_once && start < marks_.rows_size) continue;
      output_->write(lines_.view());
      lines_.clear();
      arena_.clear();
    }
    held_.clear();
  }

  size_t print_row(size_t start) {
    const size_t line = lines_.size();
    const size_t next = visit_row(held_.view(), start, [&](size_t column, Shown cell) {
      const size_t width = column < widths_.size() ? widths_[column] : 0;
      const size_t spaces = width - std::min(width, cell.width) + gap;
      char* end = copy_padded(lines_.room(cell.text.size() + spaces), cell.text.data(), cell.text.size());
      for (size_t done = 0; done < spaces; done += sizeof(Bytes)) store(end + done, all_bytes(' '));
      lines_.set_end(end + spaces);
    });
    lines_.resize(line + lines_.view().substr(line).find_last_not_of(' ') + 1);
    lines_.push_back('\n');
    return next;
  }

  std::unique_ptr<Output> output_;
  Dialect dialect_;
  Buffer held_;
  Marks marks_;
  Arena arena_;
  Buffer lines_;
  size_t measured_rows_ = 0;
  size_t measured_bytes_ = 0;
  std::vector<size_t> widths_;
};

}  // namespace

std::unique_ptr<Output> align_columns(std::unique_ptr<Output> output, char separator) {
  return std::make_unique<AlignedOutput>(std::move(output), separator);
}

}  // namespace fanfold
