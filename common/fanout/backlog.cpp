#include "fanout/backlog.h"

#include "keyed/hash.h"

// A record's key is a file's name, a NUL and a serial number. Its payload is a label, which is empty where
// the record continues the one before, then with a label the portion's `rows` and `is_first`, and then whole
// rows.
namespace fanfold {
namespace {

constexpr size_t key_tail_size = 1 + sizeof(uint64_t);
constexpr size_t usual_payload_size = 32 << 10;

// Makes portions of the ranges of a merge, which come in order and may end in the middle of a file.
class Regrouper {
 public:
  Regrouper(Naming& naming, const PortionTaker& take) : naming_(naming), batch_(take) {}

  void add(const Range& range) {
    for (size_t place = 0; place < range.items.size(); ++place) add(range.record(place));
    Portion open = batch_.latest();
    if (std::exchange(has_text_, false)) {
      batch_.latest().is_last = open.is_first = false;
    } else {
      batch_.drop_latest();
    }
    batch_.pass_on();
    if (open.name.data() != kept_.data()) {
      kept_.clear();
      kept_.append(open.name);
      kept_.append(open.label);
      open.label = kept_.view().substr(open.name.size());
      open.name = kept_.view().substr(0, open.name.size());
    }
    batch_.begin(open);
  }

  void finish() { batch_.pass_on(); }

 private:
  void add(Record record) {
    const std::string_view name = record.key.substr(0, record.key.size() - key_tail_size);
    ByteReader payload(record.payload);
    if (const std::string_view label = payload.sized(); !label.empty()) {
      const uint64_t rows = payload.varint();
      const bool is_first = payload.varint() != 0;
      if (batch_.empty() || batch_.latest().name != name) {
        batch_.begin({name, label, 0, is_first});
        has_text_ = false;
      }
      Portion& portion = batch_.latest();
      if (label != portion.label)
        throw shared_file_error(name, naming_.values_of(portion.label), naming_.values_of(label));
      portion.rows += rows;
    }
    if (payload.rest().empty()) return;
    batch_.add_text(payload.rest());
    has_text_ = true;
  }

  Naming& naming_;
  PortionBatch batch_;
  bool has_text_ = false;  // the latest portion
  Buffer kept_;            // its name and label, once their range is gone
};

}  // namespace

Backlog::Backlog(Naming& naming, uint64_t most_files, const Budget& budget, std::string tmpdir)
    : naming_(naming), most_files_(most_files), runs_(budget, std::move(tmpdir)), seen_hashes_(1 << 23) {}

// The exact count comes only with the merge. This one is never higher, and stops a hopeless run early.
void Backlog::count_file(std::string_view name) {
  auto seen = seen_hashes_[hash_bytes(name) % seen_hashes_.size()];
  least_file_count_ += !seen;
  seen = true;
  if (least_file_count_ > most_files_) throw too_many_files_error(most_files_);
}

void Backlog::add(Groups& groups) {
  Run run = runs_.start_run(groups.text_size());
  PageWriter pages;
  Buffer key;
  Buffer payload;
  const auto add_record = [&](std::string_view name) {
    key.clear();
    key.append(name);
    key.push_back('\0');
    key.set_end(store(key.room(sizeof record_count_), __builtin_bswap64(record_count_++)));
    pages.add({key.view(), payload.view()});
    if (pages.is_full()) pages.move_to(run);
    payload.clear();
  };
  groups.hand_over([&](std::span<const Portion> portions) {
    for (const Portion& portion : portions) {
      count_file(portion.name);
      append_sized(payload, portion.label);
      append_varint(payload, portion.rows);
      append_varint(payload, portion.is_first);
      for (const std::string_view piece : portion.text) {
        if (payload.size() + piece.size() > usual_payload_size) {
          add_record(portion.name);
          append_sized(payload, {});
        }
        payload.append(piece);
      }
      add_record(portion.name);
    }
  });
  pages.move_to(run);
  runs_.add(std::move(run));
}

void Backlog::hand_over(const PortionTaker& take) {
  Regrouper regrouper(naming_, take);
  const SortedRuns::Combine keep_all = [](const Range& range, PageWriter& out) {
    for (size_t place = 0; place < range.items.size(); ++place) out.add(range.record(place));
  };
  const SortedRuns::RangeWork regroup = [&](const Range& range) {
    range.wait_for_turn();
    regrouper.add(range);
  };
  runs_.merge([&] { return keep_all; }, [&] { return regroup; });
  regrouper.finish();
}

}  // namespace fanfold
