#include "table/row_start.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/buffer.h"
#include "base/error.h"

namespace fanfold {
namespace {

constexpr uint64_t chunk_size = 64 << 10;

// One way to read the bytes before the cut. The limit on a row is always the greatest, since parts with
// different --memory must agree on where they meet.
struct Hypothesis {
  ParseState state;
  uint64_t row_start;
  bool has_seen_row_end;

  bool is_possible_at(uint64_t offset) const {
    return state != ParseState::malformed && offset - row_start <= max_row_size;
  }
  bool operator==(const Hypothesis&) const = default;

  void advance(std::string_view chunk, uint64_t offset, bool has_quote, const Dialect& dialect) {
    size_t at = 0;
    if (!has_quote && state == ParseState::quoted) return;
    if (!has_quote && (state == ParseState::bare || state == ParseState::cell_start)) {
      if (const size_t last = chunk.find_last_of("\r\n"); last != chunk.npos) at = last;
    }
    for (; at < chunk.size() && state != ParseState::malformed; ++at) {
      const uint8_t kind = dialect.kind(chunk[at]);
      state = next_state(state, kind);
      if (kind == Dialect::is_line_end && state == ParseState::cell_start) {
        row_start = offset + at + 1;
        has_seen_row_end = true;
      }
    }
  }
};

class RowStartSearch {
 public:
  RowStartSearch(const InputFile& file, const Dialect& dialect, uint64_t data_start, uint64_t cut)
      : file_(file), dialect_(dialect), data_start_(data_start), cut_(cut) {}

  uint64_t find() {
    // Where no quote lies within a row's limit, the cut cannot be inside quotes.
    std::optional<uint64_t> after_line_end;
    uint64_t end = cut_;
    while (end > data_start_ && cut_ - end <= max_row_size && (dialect_.quote() || !after_line_end)) {
      const uint64_t start = step_back(end, chunk_size);
      const std::string_view chunk = read(start, end);
      if (has_quote(chunk)) return settle_quoting(start);
      if (const size_t last = after_line_end ? chunk.npos : chunk.find_last_of("\r\n"); last != chunk.npos) {
        after_line_end = start + last + 1;
      }
      end = start;
    }
    if (!after_line_end && end > data_start_) throw unreadable();
    return after_line_end.value_or(data_start_);
  }

 private:
  uint64_t step_back(uint64_t from, uint64_t distance) const {
    return from - std::min(distance, from - data_start_);
  }
  bool has_quote(std::string_view chunk) const {
    return dialect_.quote() && chunk.find(*dialect_.quote()) != chunk.npos;
  }

  std::string_view read(uint64_t start, uint64_t end) {
    bytes_.resize(end - start);
    file_.read_at(bytes_.data(), bytes_.size(), start);
    return bytes_.view();
  }

  Error unreadable() const {
    return Error(fmt::format("{}: a row before byte {} is badly quoted or too long", file_.name(), cut_),
                 "an earlier part, or a run without --part, names its line");
  }

  // Starts in every state, and looks further back until the hypotheses that are still possible agree.
  uint64_t settle_quoting(uint64_t quoted_chunk) {
    using enum ParseState;
    // This far back, a cell that is open all along is ruled out.
    constexpr uint64_t past_limit = max_row_size + chunk_size;
    for (uint64_t distance = cut_ - quoted_chunk;; distance = distance >= past_limit      ? 2 * distance
                                                              : 8 * distance > past_limit ? past_limit
                                                                                          : 4 * distance) {
      const uint64_t start = step_back(cut_, distance);
      std::vector<Hypothesis> hypotheses = {{cell_start, start, start == data_start_}};
      if (start > data_start_) {
        for (const ParseState state : {bare, quoted, after_quote, after_spaces})
          hypotheses.push_back({state, start, false});
      }
      follow(hypotheses, start);
      if (hypotheses.empty()) throw unreadable();
      if (hypotheses.size() == 1 && hypotheses[0].has_seen_row_end) return hypotheses[0].row_start;
    }
  }

  void follow(std::vector<Hypothesis>& hypotheses, uint64_t start) {
    for (uint64_t offset = start; offset < cut_ && !hypotheses.empty(); offset += chunk_size) {
      const std::string_view chunk = read(offset, std::min(cut_, offset + chunk_size));
      const bool quotes = has_quote(chunk);
      std::vector<Hypothesis> possible;
      for (Hypothesis hypothesis : hypotheses) {
        hypothesis.advance(chunk, offset, quotes, dialect_);
        if (hypothesis.is_possible_at(offset + chunk.size()) &&
            std::ranges::find(possible, hypothesis) == possible.end()) {
          possible.push_back(hypothesis);
        }
      }
      hypotheses = std::move(possible);
    }
  }

  const InputFile& file_;
  const Dialect& dialect_;
  uint64_t data_start_;
  uint64_t cut_;
  Buffer bytes_;
};

}  // namespace

uint64_t find_row_start(const InputFile& file, const Dialect& dialect, uint64_t data_start, uint64_t cut) {
  return RowStartSearch(file, dialect, data_start, cut).find();
}

}  // namespace fanfold
