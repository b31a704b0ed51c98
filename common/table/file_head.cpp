#include "table/file_head.h"

#include <fmt/core.h>

#include <algorithm>

namespace fanfold {

bool FileHead::has(size_t at) {
  while (at >= bytes_.size() && !is_all_) {
    before_reading_(bytes_.size());
    size_t size = std::clamp<size_t>(bytes_.size(), 16 << 10, 512 << 10);
    if (file_.seekable()) {
      const uint64_t position = offset_ + bytes_.size();
      size = std::min<uint64_t>(size, file_.size() - position);
      file_.read_at(bytes_.room(size), size, position);
      is_all_ = position + size == file_.size();
    } else {
      size = file_.read(bytes_.room(size), size);
      is_all_ = size == 0;
    }
    bytes_.resize(bytes_.size() + size);
  }
  return at < bytes_.size();
}

size_t FileHead::line_end(size_t at) {
  const size_t start = at;
  for (; has(at) && text()[at] != '\n' && text()[at] != '\r'; ++at) {
    if (at - start < row_limit_) continue;
    const Complaint complaint = complaint_about(PlainRow::Status::unfinished, row_limit_);
    throw error_at(start, complaint.reason, complaint.hint);
  }
  return at;
}

size_t FileHead::next_line(size_t end) {
  if (!has(end)) return end;
  return end + 1 + (text()[end] == '\r' && has(end + 1) && text()[end + 1] == '\n');
}

PlainRow FileHead::row_at(size_t at, const Dialect& dialect) {
  for (;;) {
    const std::string_view rest = text().substr(at);
    PlainRow row = parse_row(rest.substr(0, row_limit_ + 1), dialect, is_all_ && rest.size() <= row_limit_);
    if (row.status != PlainRow::Status::unfinished || rest.size() > row_limit_) return row;
    // A pipe gives little at a time, and parsing again after each piece would take quadratic time.
    do has(bytes_.size());
    while (!is_all_ && bytes_.size() <= at + std::min(2 * rest.size(), row_limit_) && !file_.would_wait());
  }
}

void FileHead::drop(size_t size) {
  if (size == 0) return;
  lines_ += count_line_ends(text().substr(0, size), after_cr_);
  after_cr_ = text()[size - 1] == '\r';
  offset_ += size;
  bytes_.erase_front(size);
}

Error FileHead::error_at(size_t at, std::string_view message, std::string hint) const {
  const uint64_t line = lines_ + count_line_ends(text().substr(0, at), after_cr_) + 1;
  return Error(fmt::format("{}:{}: {}", file_.name(), line, message), std::move(hint));
}

Complaint complaint_about(PlainRow::Status status, size_t row_limit) {
  constexpr const char* no_quotes = "--quote none reads quotes as text";
  switch (status) {
    case PlainRow::Status::unclosed_quote:
      return {"a quote is never closed", no_quotes};
    case PlainRow::Status::text_after_quote:
      return {"text follows a closing quote",
              fmt::format("a quote inside quotes is written twice; {}", no_quotes)};
    case PlainRow::Status::too_wide:
      return {"the row has more columns than the limit of 100,000", ""};
    default:
      return {fmt::format("the row is longer than the limit of {:g} MiB",
                          static_cast<double>(row_limit) / (1 << 20)),
              fmt::format("is a quote never closed? {}",
                          row_limit < max_row_size ? "The limit is a sixteenth of --memory, up to 16 MiB"
                                                   : no_quotes)};
  }
}

}  // namespace fanfold
