#include "table/preamble.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "table/sniffing.h"

namespace fanfold {
namespace {

class PreambleReader {
 public:
  PreambleReader(FileHead& head, const Reading& reading)
      : head_(head), reading_(reading), separator_(reading.separator) {}

  Preamble read() {
    if (head_.has(0) && head_.text()[0] == '\xEF' && head_.has(2) &&
        head_.text().starts_with(byte_order_mark))
      head_.drop(3);
    refuse_binary();
    take_separator_line();
    if (reading_.skip.value_or(0) > head_.lines()) {
      while (head_.lines() < *reading_.skip && head_.has(0)) drop_lines(*reading_.skip - head_.lines());
      take_separator_line();
    }
    Preamble preamble;
    const std::optional<size_t> first_row = find_first_row();
    if (!first_row) return preamble;
    preamble.empty = false;
    preamble.dialect = dialect_of(separator_ ? *separator_ : choose_separator(*first_row));
    refuse_title(*first_row, preamble.dialect);
    take_first_row(*first_row, preamble);
    return preamble;
  }

 private:
  Dialect dialect_of(char separator) const {
    return Dialect(separator, reading_.quote, reading_.keep_spaces);
  }

  void refuse_nul(size_t start, std::string_view row) const {
    if (row.find('\0') == row.npos) return;
    throw head_.error_at(start,
                         "the first row holds NUL bytes: the file may be UTF-16, a zip archive or a workbook",
                         "--encoding UTF-16 reads the first; unzip the second, and save the third as CSV");
  }

  // Before any line is skipped or grows too long.
  void refuse_binary() {
    size_t end = 0;
    while (end < 256 && head_.has(end) && head_.text()[end] != '\n' && head_.text()[end] != '\r') ++end;
    if (reading_.skip.value_or(0) == 0) refuse_nul(0, head_.text().substr(0, end));
  }

  // As many of them as are at hand, and at least one.
  void drop_lines(uint64_t count) {
    size_t start = 0;
    do start = head_.next_line(head_.line_end(start));
    while (--count > 0 && start < head_.text().size() / 2);
    head_.drop(start);
  }

  void take_separator_line() {
    if (reading_.separator == '\n') return;
    const size_t end = head_.line_end(0);
    const std::optional<char> named = separator_named_by(head_.text().substr(0, end));
    if (!named) return;
    if (!reading_.separator) separator_ = named;
    head_.drop(head_.next_line(end));
  }

  std::optional<size_t> find_first_row() {
    const std::string blanks =
        separator_ ? std::string{' ', '\t', *separator_} : fmt::format(" {}", usual_separators);
    for (size_t start = 0; head_.has(start);) {
      const size_t end = head_.line_end(start);
      if (head_.text().substr(start, end - start).find_first_not_of(blanks) != std::string_view::npos)
        return start;
      start = head_.next_line(end);
      if (start < head_.row_limit()) continue;
      if (blanks_are_data()) break;
      head_.drop(std::exchange(start, 0));
    }
    return blanks_are_data() && head_.has(0) ? std::optional<size_t>(0) : std::nullopt;
  }

  bool blanks_are_data() const { return !reading_.has_header && reading_.rules.keep_blank; }

  char choose_separator(size_t first_row) {
    const std::string splitting = splitting_separators(head_, first_row, reading_.quote);
    if (splitting.size() <= 1) return splitting.empty() ? ',' : splitting[0];
    std::string even;
    std::string spelt;
    for (const char separator : splitting) {
      if (has_one_width(head_, first_row, dialect_of(separator))) even += separator;
      spelt += fmt::format("{}{}", spelt.empty() ? "" : " or ",
                           separator == '\t' ? "tab" : std::string{'\'', separator, '\''});
    }
    if (even.size() == 1) return even[0];
    if (even.empty()) refuse_title_under(usual_separators, first_row);
    throw head_.error_at(first_row, fmt::format("the separator could be {}", spelt), "say which with -d");
  }

  void refuse_title(size_t first_row, const Dialect& dialect) {
    if (!reading_.has_header || reading_.skip == 0) return;
    if (const PlainRow row = head_.row_at(first_row, dialect);
        row.cells.size() > 1 && !looks_like_title(row, dialect)) {
      // Only under another separator could this be a title, and then the next row would hardly fit it.
      const bool would_read_on = head_.text().size() <= first_row + row.text.size() + 2;
      if (separator_ || (reading_.header_only && would_read_on) || next_row_fits(head_, first_row, dialect))
        return;
    }
    refuse_title_under(separator_ ? std::string_view(&*separator_, 1) : usual_separators, first_row);
  }

  void refuse_title_under(std::string_view separators, size_t first_row) {
    if (!reading_.has_header || reading_.skip == 0) return;
    // The earliest, since under the comma a header with semicolons is one more title above decimal commas.
    size_t header = SIZE_MAX;
    for (const char separator : separators)
      header =
          std::min(header, header_below_title(head_, first_row, dialect_of(separator)).value_or(SIZE_MAX));
    if (header == SIZE_MAX) return;
    const uint64_t lines = head_.lines() + count_line_ends(head_.text().substr(0, header));
    throw head_.error_at(first_row,
                         fmt::format("this looks like a title, and line {} like the header", lines + 1),
                         fmt::format("--skip {0} drops the title; --skip 0 says that there is none", lines));
  }

  void take_first_row(size_t start, Preamble& preamble) {
    const PlainRow row = head_.row_at(start, preamble.dialect);
    refuse_nul(start, row.text);
    if (row.status != PlainRow::Status::whole) {
      const Complaint complaint = complaint_about(row.status, head_.row_limit());
      throw head_.error_at(start, complaint.reason, complaint.hint);
    }
    std::vector<std::string> values = values_of(row, preamble.dialect);
    preamble.width = preamble.filled_width = values.size();
    while (preamble.filled_width > 0 && values[preamble.filled_width - 1].empty()) --preamble.filled_width;
    preamble.first_row_size = row.text.size();
    preamble.first_lines = first_lines(head_.text().substr(start, 64 << 10));
    if (!reading_.has_header) return;

    preamble.names = std::move(values);
    preamble.header_row = row.text;
    preamble.first_line = head_.lines() + count_line_ends(head_.text().substr(0, start)) + 1;
    // The LF of a CRLF is not waited for.
    const size_t end = start + row.text.size();
    head_.drop(std::min(head_.text().size(), end + 1 + head_.text().substr(end).starts_with("\r\n")));
  }

  static std::string_view first_lines(std::string_view text) {
    const char line_end = text.find('\n') == text.npos ? '\r' : '\n';
    size_t size = 0;
    for (int line = 0; line < 20 && size < text.size(); ++line)
      size = std::min(text.find(line_end, size), text.size() - 1) + 1;
    return text.substr(0, size);
  }

  FileHead& head_;
  const Reading& reading_;
  std::optional<char> separator_;
};

}  // namespace

Preamble read_preamble(FileHead& head, const Reading& reading) {
  return PreambleReader(head, reading).read();
}

}  // namespace fanfold
