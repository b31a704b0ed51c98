#pragma once

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <numeric>

#include "job/projection.h"
#include "job/table_output.h"
#include "libcsv_oracle.h"
#include "random_table.h"
#include "table/kernels.h"

// What reading some text should give, by libcsv and the manual's rules, and what the pipeline makes of it.
namespace fanfold::reading_model {

using Cells = std::vector<std::string>;

// Text that can be opened by name, as a regular file or as a pipe.
class Stored {
 public:
  explicit Stored(std::string_view text, bool as_pipe = false) {
    if (!as_pipe) {
      file_ = File(memfd_create("table", 0), "table");
      file_.write(text);
      return;
    }
    int ends[2];
    if (pipe(ends) != 0) throw_system_error("pipe");
    file_ = File(ends[0], "pipe");
    file_.enlarge_pipe();
    if (text.size() >= static_cast<size_t>(fcntl(ends[0], F_GETPIPE_SZ))) throw Error("too much for a pipe");
    File(ends[1], "pipe").write(text);
  }

  std::string path() const { return fmt::format("/dev/fd/{}", file_.descriptor()); }
  std::string text() const { return file_.read_at(file_.status().st_size, 0); }

 private:
  File file_;
};

class Collected : public Output {
 public:
  void write(std::string_view bytes) override { text += bytes; }
  void finish() override {}

  std::string text;
};

// What comes of reading: the values of some columns, and where the bad rows are, as "path:line".
struct Result {
  std::vector<Cells> rows;
  std::string failure;
  std::vector<Cells> rejects;  // each with its text
  uint64_t blank_rows = 0;
};

// Blocks small enough to cut every construct, on any back end and any number of threads.
inline Resources any_resources(Dice& dice, size_t text_size) {
  const std::vector<const Kernels*> available = available_kernels();
  force_kernels(*available[dice.below(available.size())]);
  Resources resources;
  resources.threads = dice.among({1, 1, 1, 2, 4});
  resources.block_size = 1 + text_size / 200 + dice.below(dice.among({1, 10, 130, 1000, 300'000}));
  return resources;
}

inline Input input_for(const RandomTable& table, Dice& dice) {
  Input input;
  input.reading.separator = table.separator;
  input.reading.quote = table.quote;
  input.reading.skip = 0;
  input.reading.keep_spaces = dice.one_in(4);
  input.reading.rules = {dice.one_in(3), dice.one_in(3)};
  return input;
}

inline std::vector<size_t> all_columns(size_t width) {
  std::vector<size_t> columns(width);
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

inline std::vector<size_t> any_columns(size_t width, Dice& dice) {
  if (dice.one_in(3)) return all_columns(width);
  std::vector<size_t> columns(1 + dice.below(4));
  for (size_t& column : columns) column = dice.below(width);
  return columns;
}

inline std::string value_of(const oracle::Row& row, size_t column, const Reading& reading) {
  if (column >= row.values.size()) return {};
  if (!reading.keep_spaces) return row.values[column];
  const std::string& cell = row.spellings[column];
  const size_t first = cell.find_first_not_of(" \t");
  if (first == cell.npos) return cell;
  return cell.substr(0, first) + row.values[column] + cell.substr(cell.find_last_not_of(" \t") + 1);
}

// The rules for blank rows and cell counts, on libcsv's rows of one file, whose first is its header.
inline void model(std::string_view text, const std::string& path, const Input& input,
                  const std::vector<size_t>& columns, bool sets_aside, Result& result) {
  const Reading& reading = input.reading;
  const oracle::Parsed parsed = oracle::parse(text, *reading.separator, *reading.quote);
  const size_t width = parsed.rows[0].values.size();
  uint64_t allowed = input.rows.value_or(UINT64_MAX);
  uint64_t blank_rows = 0;
  for (const oracle::Row& row : std::span(parsed.rows).subspan(reading.has_header ? 1 : 0)) {
    if (allowed == 0 || !result.failure.empty()) return;
    const bool blank = row.text.find_first_not_of({' ', '\t', *reading.separator}) == row.text.npos;
    if (blank && !reading.rules.keep_blank) {
      blank_rows += row.values.size() >= width;
      continue;
    }
    --allowed;
    result.blank_rows += std::exchange(blank_rows, 0);
    bool bad = row.values.size() < width && !reading.rules.pad && !blank;
    for (size_t extra = width; extra < row.values.size(); ++extra) bad |= !row.values[extra].empty();
    const std::string place = fmt::format("{}:{}", path, row.line);
    if (bad && sets_aside) {
      result.rejects.push_back({place, row.text});
    } else if (bad) {
      result.failure = place;
    } else {
      Cells& cells = result.rows.emplace_back();
      for (const size_t column : columns) cells.push_back(value_of(row, column, reading));
    }
  }
  if (parsed.malformed_line && allowed > 0 && result.failure.empty()) {
    result.failure = fmt::format("{}:{}", path, *parsed.malformed_line);
  }
}

// Passes each value on behind its size, so that no writer of ours is involved.
inline void pack_values(const std::vector<size_t>& columns, Rows& rows, Selection selection, Buffer& out) {
  for (const uint32_t& row : selection) {
    for (const size_t column : columns) {
      std::string_view value;
      rows.values(column, {&row, 1}, &value);
      out.set_end(store(out.room(sizeof(size_t)), value.size()));
      out.append(value);
    }
  }
}

inline void unpack_values(std::string_view packed, size_t width, std::vector<Cells>& rows) {
  while (!packed.empty()) {
    for (std::string& cell : rows.emplace_back(width)) {
      cell = packed.substr(sizeof(size_t), load<size_t>(packed.data()));
      packed.remove_prefix(sizeof(size_t) + cell.size());
    }
  }
}

inline void read(const Input& input, const Resources& resources, const std::vector<size_t>& columns,
                 bool sets_aside, Result& result) {
  Collected rejects;
  Job job;
  job.demand.valued = columns;
  job.rejects = sets_aside ? &rejects : nullptr;
  job.make_step = [&](unsigned) {
    return [&](Rows& rows, Selection selection, Parcel& parcel) {
      pack_values(columns, rows, selection, parcel.text);
    };
  };
  job.deliver = [&](Parcel& parcel) { unpack_values(parcel.text.view(), columns.size(), result.rows); };
  try {
    Table table(input, resources);
    run_job(table, job);
  } catch (const Error& error) {
    const std::string message = error.what();
    result.failure = message.substr(0, message.find(": "));
  }
  for (const oracle::Row& row : oracle::parse(rejects.text).rows) {
    result.rejects.push_back({row.values[0] + ":" + row.values[1], row.values[3]});
  }
  for (const std::string& notice : take_notices()) {
    if (notice.starts_with("skipped ")) result.blank_rows += std::stoull(notice.substr(8));
  }
}

inline std::string project(const Input& input, const Resources& resources, const Projection::Choice& choice,
                           Destination destination) {
  const Stored written("");
  destination.path = written.path();
  Table table(input, resources);
  const Projection projection(table, table.header(), choice);
  TableOutput output(destination, projection.header_row(), choice.separator, resources);
  Job job = projection.job();
  output.receive(job);
  run_job(table, job);
  output.finish();
  take_notices();
  return written.text();
}

}  // namespace fanfold::reading_model
