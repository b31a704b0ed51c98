#include "keyed/states.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/counters.h"
#include "base/hash.h"
#include "base/threads.h"
#include "keyed/source_merge.h"

namespace fanfold {
namespace {

// Takes `size` bytes that follow the `offset` bytes which gave that size.
std::string_view take(FrameReader& reader, size_t offset, uint64_t size, size_t limit) {
  if (size > limit)
    throw Error(fmt::format("{} holds an entry of {} bytes, which needs more --memory", reader.name(), size));
  const std::string_view bytes = reader.peek(offset + size);
  if (bytes.size() < offset + size) throw Malformed{};
  reader.skip(offset + size);
  return {bytes.data() + offset, size};
}

template <class Work>
void blaming(const FrameReader& reader, Work work) {
  try {
    work();
  } catch (const Malformed&) {
    throw reader.damage();
  }
}

class RangeSaver final : public RangeWork {
 public:
  RangeSaver(const Measures& measures, bool saves_one_source, FrameWriter& frames)
      : accumulator_(measures), frames_(frames) {
    accumulator_.space.saves_one_source = saves_one_source;
  }

  void prepare(const Range& range) override {
    records_.clear();
    accumulator_.combine(range, [&](Record record) { record.append_to(records_); });
  }
  void pass_on() override { frames_.write(records_.view()); }

 private:
  Accumulator accumulator_;
  FrameWriter& frames_;
  Buffer records_;
};

}  // namespace

void write_state(const StateHeader& header, const Measures& measures, SortedRuns& runs, Output& output) {
  FrameWriter frames(output);
  {
    Buffer fields, size;
    header.save(fields);
    append_varint(size, fields.size());
    frames.write(size.view());
    frames.write(fields.view());
  }
  const bool saves_one_source = header.query.has_orders() && header.sources.size() == 1;
  runs.merge(combining(measures),
             [&] { return std::make_unique<RangeSaver>(measures, saves_one_source, frames); });
  frames.finish();
}

States::States(std::vector<std::string> paths, bool for_result, const Resources& resources)
    : paths_(std::move(paths)), resources_(resources) {
  if (paths_.empty()) throw Error("there is no state to merge");
  std::vector<std::string> names;
  std::vector<std::vector<Source>> sources;
  size_t best = 0;
  for (size_t state = 0; state < paths_.size(); ++state) {
    std::unique_ptr<FrameReader> reader = open(state);
    names.push_back(reader->name());
    StateHeader header;
    blaming(*reader, [&] {
      const std::string_view bytes = take_header(*reader);
      header_hashes_.push_back(hash_bytes(bytes));
      header = StateHeader::load(bytes);
    });
    if (state > 0 && !header.query.asks_the_same(header_.query)) {
      throw Error(
          fmt::format("{} holds another query than {}", names[state], names[best]),
          fmt::format("they are `{}` and `{}`", header.query.description(), header_.query.description()));
    }
    // The names and the separator are those of the first input that has a header, as in one run. Parts all
    // have the first file's.
    if (state == 0 || (header_.query.as_meant.empty() && !header.query.as_meant.empty())) {
      header_.query = std::move(header.query);
      best = state;
    }
    sources.push_back(std::move(header.sources));
    pipes_.push_back(reader->is_pipe() || paths_[state] == "-" ? std::move(reader) : nullptr);
  }
  MergedSources merged = merge_sources(names, std::move(sources), for_result);
  header_.sources = std::move(merged.sources);
  source_numbers_ = std::move(merged.numbers);
}

std::unique_ptr<FrameReader> States::open(size_t state) const {
  return std::make_unique<FrameReader>(paths_[state], resources_.decoder_memory());
}

std::string_view States::take_header(FrameReader& reader) const {
  const std::string_view start = reader.peek(longest_varint);
  ByteReader sizes(start);
  const uint64_t size = sizes.varint();
  return take(reader, start.size() - sizes.rest().size(), size, resources_.memory / 4);
}

void States::read(const Measures& measures, SortedRuns& runs) {
  // Each may hold a decoder, and the tables' memory, which is free until the merge, has room for four.
  for_each_on_threads(paths_.size(), std::min(resources_.threads, 4U), [&](size_t state, unsigned) {
    const bool is_open = pipes_[state] != nullptr;
    const std::unique_ptr<FrameReader> reader = is_open ? std::move(pipes_[state]) : open(state);
    blaming(*reader, [&] {
      if (!is_open && hash_bytes(take_header(*reader)) != header_hashes_[state])
        throw Error(fmt::format("{} changed while it was read", reader->name()));
      read_records(state, *reader, measures, runs);
    });
  });
}

void States::read_records(size_t state, FrameReader& reader, const Measures& measures,
                          SortedRuns& runs) const {
  const bool has_orders = header_.query.has_orders();
  Accumulator renumbered(measures);
  renumbered.space.source_numbers = source_numbers_[state];
  Run run = runs.start_run(reader.stored_size());
  PageWriter pages;
  Buffer last_key;
  uint64_t count = 0;
  for (std::string_view start; !(start = reader.peek(2 * longest_varint)).empty(); ++count) {
    ByteReader sizes(start);
    const auto key_size = sizes.varint<uint32_t>();
    const uint64_t size = key_size + uint64_t{sizes.varint<uint32_t>()};
    const std::string_view bytes =
        take(reader, start.size() - sizes.rest().size(), size, runs.budget().longest_record + 1024);
    Record record{{bytes.data(), key_size}, {bytes.data() + key_size, size - key_size}};
    if (count > 0 && record.key <= last_key.view()) throw Malformed{};
    last_key.resize(key_size);
    copy_padded(last_key.data(), bytes.data(), key_size);
    if (has_orders && !record.payload.empty()) {
      renumbered.clear();
      renumbered.merge(record.payload);
      record.payload = renumbered.payload();
    }
    pages.add(record);
    if (pages.is_full()) pages.move_to(run);
  }
  pages.move_to(run);
  runs.add(std::move(run));
  counters.rows_read += count;
}

}  // namespace fanfold
