#include "fanout/backlog.h"

#include "base/hash.h"

// A portion is stored as one or more messages. Each has a label, which is empty in all but the first, then in
// the first the portion's `rows` and `is_first`, and then whole rows. A record's key is the file's name, a
// NUL and a serial number. Its payload is a byte that says whether the message goes on, and some of the
// message.
namespace fanfold {
namespace {

constexpr size_t key_tail_size = 1 + sizeof(uint64_t);
constexpr size_t usual_message_size = 32 << 10;
// A merge holds a record of each run, so none may be as long as a row can be.
constexpr size_t longest_payload = 48 << 10;

class RunWriter {
 public:
  RunWriter(Run& run, uint64_t& serial) : run_(run), serial_(serial) { payload_.resize(1); }

  void add(const Portion& portion) {
    name_ = portion.name;
    append_varint(payload_, portion.label.size());
    put(portion.label);
    append_varint(payload_, portion.rows);
    append_varint(payload_, portion.is_first);
    for (const std::string_view piece : portion.text) {
      if (payload_.size() + piece.size() > usual_message_size) {
        end_record(false);
        append_sized(payload_, {});
      }
      put(piece);
    }
    end_record(false);
  }

  void finish() { pages_.move_to(run_); }

 private:
  void put(std::string_view bytes) {
    while (payload_.size() + bytes.size() > longest_payload) {
      const size_t size = longest_payload - payload_.size();
      payload_.append(bytes.substr(0, size));
      bytes.remove_prefix(size);
      end_record(true);
    }
    payload_.append(bytes);
  }

  void end_record(bool goes_on) {
    key_.clear();
    key_.append(name_);
    key_.push_back('\0');
    key_.set_end(store(key_.room(sizeof serial_), __builtin_bswap64(serial_++)));
    *payload_.data() = static_cast<char>(goes_on);
    pages_.add({key_.view(), payload_.view()});
    if (pages_.is_full()) pages_.move_to(run_);
    payload_.resize(1);
  }

  Run& run_;
  uint64_t& serial_;
  PageWriter pages_;
  std::string_view name_;
  Buffer key_;
  Buffer payload_;
};

// Makes portions of the ranges of a merge, which come in order and may end in the middle of a file.
class Regrouper {
 public:
  Regrouper(Naming& naming, const PortionTaker& take) : naming_(naming), batch_(take) {}

  void add(const Range& range) {
    for (size_t place = 0; place < range.items.size(); ++place) {
      const Record record = range.record(place);
      const std::string_view name = record.key.substr(0, record.key.size() - key_tail_size);
      const bool goes_on = record.payload[0] != 0;
      if (!goes_on && long_message_.empty()) {
        add(name, record.payload.substr(1));
        continue;
      }
      long_message_.append(record.payload.substr(1));
      if (goes_on) continue;
      add(name, long_message_.view());
      pass_on();
      long_message_ = {};
    }
    if (!batch_.empty()) pass_on();
  }

  void finish() { batch_.pass_on(); }

 private:
  // Afterwards the batch has just the latest portion, for which more may come, and none of its text.
  void pass_on() {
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

  void add(std::string_view name, std::string_view message) {
    ByteReader payload(message);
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
  Buffer long_message_;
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
  RunWriter writer(run, record_count_);
  groups.hand_over([&](std::span<const Portion> portions) {
    for (const Portion& portion : portions) {
      count_file(portion.name);
      writer.add(portion);
    }
  });
  writer.finish();
  runs_.add(std::move(run));
}

void Backlog::hand_over(const PortionTaker& take) {
  Regrouper regrouper(naming_, take);
  SortedRuns::Combine keep_all = [](const Range& range, PageWriter& out) {
    for (size_t place = 0; place < range.items.size(); ++place) out.add(range.record(place));
  };
  struct InTurn final : RangeWork {
    explicit InTurn(Regrouper& to) : regrouper(to) {}
    void prepare(const Range& range) override {
      range.wait_for_turn();
      regrouper.add(range);
    }
    Regrouper& regrouper;
  };
  runs_.merge([&] { return keep_all; }, [&] { return std::make_unique<InTurn>(regrouper); });
  regrouper.finish();
}

}  // namespace fanfold
