#include "keyed/sieve.h"

#include <memory>
#include <mutex>
#include <numeric>

#include "base/spin.h"

namespace fanfold {
namespace {

// The set is seldom held for longer.
constexpr std::chrono::microseconds patience_for_keys(100);

}  // namespace

// One thread's work.
class Sieve::Stepper {
 public:
  Stepper(Sieve& sieve, const RowWriter& writer, const std::vector<size_t>& columns)
      : sieve_(sieve), writer_(writer), encoder_(columns, sieve.folding_, sieve.spelling_) {}

  // The parcel's text gets all the rows, and its side the batch's size, the rows' sizes and the keys.
  void pack(Rows& rows, Selection selection, Parcel& parcel) {
    Keys keys = encoder_.encode_or_leave_bare(rows, selection);
    if (sieve_.peeking_pays_) drop_known(keys, selection);
    if (selection.empty()) return;
    uint32_t numbers[Rows::max_size + 1];
    numbers[0] = parcel.text.size();
    writer_.write(rows, selection, parcel.text, numbers + 1);
    char* out = store(parcel.side.room(sizeof numbers), static_cast<uint32_t>(selection.size()));
    for (size_t i = 0; i < selection.size(); ++i) out = store(out, numbers[i + 1] - numbers[i]);
    parcel.side.set_end(out);
    pack_keys(keys, parcel.side);
    encoder_.give_back_room();
  }

  // With a final set: the text gets the unknown rows, and the side the known ones.
  void sort(Rows& rows, Selection selection, Parcel& parcel) {
    uint32_t numbers[Rows::max_size];
    uint8_t known[Rows::max_size];
    sieve_.keys_.peek(encoder_.encode_or_leave_bare(rows, selection), known);
    encoder_.give_back_room();
    const auto write_where = [&](uint8_t wanted, Buffer& out) {
      size_t count = 0;
      for (size_t i = 0; i < selection.size(); ++i) {
        numbers[count] = selection[i];
        count += known[i] == wanted;
      }
      writer_.write(rows, {numbers, count}, out);
      return count;
    };
    if (sieve_.outputs_.unknown != nullptr) parcel.rows += write_where(0, parcel.text);
    if (sieve_.outputs_.known != nullptr) parcel.side_rows += write_where(1, parcel.side);
  }

 private:
  // The set holds only keys of earlier blocks.
  void drop_known(Keys& keys, Selection& selection) {
    uint8_t known[Rows::max_size];
    {
      std::shared_lock lock(sieve_.keys_mutex_, std::defer_lock);
      if (!spin_until([&] { return !sieve_.keys_are_wanted_ && lock.try_lock(); }, patience_for_keys)) return;
      sieve_.keys_.peek(keys, known);
    }
    size_t count = 0;
    for (size_t i = 0; i < keys.size(); ++i) {
      unknown_keys_[count] = keys[i];
      unknown_rows_[count] = selection[i];
      count += known[i] == 0;
    }
    if (count > keys.size() / 2) sieve_.peeking_pays_ = false;
    keys = {unknown_keys_, count};
    selection = {unknown_rows_, count};
  }

  Sieve& sieve_;
  const RowWriter& writer_;
  KeyEncoder encoder_;
  std::string_view unknown_keys_[Rows::max_size];
  uint32_t unknown_rows_[Rows::max_size];
};

Sieve::Sieve(bool learns, Folding folding, Spelling spelling, const Budget& budget, std::string tmpdir)
    : folding_(folding),
      spelling_(std::move(spelling)),
      threads_(budget.threads),
      // Keys in memory spare all the spooling, so they get most of its share too.
      space_(budget.spools / 4, std::move(tmpdir)),
      keys_(learns, budget.tables + budget.spools / 4 * 3, space_),
      waiting_(space_) {}

void Sieve::read_keys(Table& table, const std::vector<size_t>& columns) {
  Job job;
  job.demand.valued = columns;
  job.make_step = [&](unsigned) {
    return [encoder = std::make_shared<KeyEncoder>(columns, folding_, spelling_)](
               Rows& rows, Selection selection, Parcel& parcel) {
      pack_keys(encoder->encode_or_leave_bare(rows, selection), parcel.side);
      encoder->give_back_room();
    };
  };
  job.deliver = [&](const Parcel& parcel) {
    KeyUnpacker unpacker;
    for (std::string_view packed = parcel.side.view(); !packed.empty();) keys_.add(unpacker.unpack(packed));
  };
  run_job(table, std::move(job));
}

Job Sieve::job(const Projection& projection, const std::vector<size_t>& columns, Outputs outputs) {
  outputs_ = outputs;
  Job job;
  job.demand = projection.demand();
  job.demand.valued = columns;
  const bool is_final = keys_.is_final();
  job.make_step = [this, &projection, columns, is_final](unsigned) {
    return [stepper = std::make_shared<Stepper>(*this, projection.writer(), columns), is_final](
               Rows& rows, Selection selection, Parcel& parcel) {
      is_final ? stepper->sort(rows, selection, parcel) : stepper->pack(rows, selection, parcel);
    };
  };
  job.deliver = [this, is_final](const Parcel& parcel) {
    if (!is_final) return deliver_unsorted(parcel);
    if (outputs_.unknown != nullptr) outputs_.unknown->write(parcel.text.view(), parcel.rows);
    if (outputs_.known != nullptr) outputs_.known->write(parcel.side.view(), parcel.side_rows);
  };
  job.flush = [this] {
    for (TableOutput* output : {outputs_.unknown, outputs_.known}) {
      if (output != nullptr) output->flush();
    }
  };
  return job;
}

void Sieve::ask_about(const Parcel& parcel) {
  std::unique_lock lock(keys_mutex_, std::defer_lock);
  keys_are_wanted_ = true;
  if (!spin_until([&] { return lock.try_lock(); }, patience_for_keys)) lock.lock();
  keys_are_wanted_ = false;
  KeyUnpacker unpacker;
  known_.clear();
  sizes_.clear();
  for (std::string_view side = parcel.side.view(); !side.empty();) {
    const size_t count = load<uint32_t>(side.data());
    sizes_.append(side.substr(sizeof(uint32_t), count * sizeof(uint32_t)));
    side.remove_prefix((count + 1) * sizeof(uint32_t));
    uint8_t known[Rows::max_size];
    const Keys keys = unpacker.unpack(side, count);
    if (keys_.ask(keys, known)) known_.insert(known_.end(), known, known + count);
  }
}

void Sieve::deliver_unsorted(const Parcel& parcel) {
  if (parcel.side.empty()) return;
  ask_about(parcel);
  if (outputs_.known == nullptr &&
      std::reduce(known_.begin(), known_.end(), size_t{0}) > known_.size() / 3 * 2)
    peeking_pays_ = true;
  const size_t written = write_sorted(parcel.text.data());
  if (written == parcel.text.size()) return;
  waiting_.write_piece(sizes_.view().substr(known_.size() * sizeof(uint32_t)));
  waiting_.write_piece(parcel.text.view().substr(written));
}

// Writes as many rows as known_ has answers, and returns their size.
size_t Sieve::write_sorted(const char* rows) {
  const auto* const sizes = reinterpret_cast<const uint32_t*>(sizes_.data());
  const size_t total = std::reduce(sizes, sizes + known_.size(), size_t{0});
  for (const uint8_t wanted : {0, 1}) {
    TableOutput* output = wanted == 0 ? outputs_.unknown : outputs_.known;
    if (output == nullptr) continue;
    char* const start = sorted_.room(total);
    char* out = start;
    const char* row = rows;
    const uint32_t* size = sizes;
    size_t count = 0;
    // Every row is copied, since which ones stay is beyond guessing.
    for (const uint8_t known : known_) {
      copy_padded(out, row, *size);
      out += known == wanted ? *size : 0;
      count += known == wanted;
      row += *size++;
    }
    output->write({start, out}, count);
  }
  return total;
}

void Sieve::finish() {
  keys_.work_out_answers(threads_);
  for (Buffer rows; waiting_.read_piece(sizes_) && waiting_.read_piece(rows);) {
    known_.resize(sizes_.size() / sizeof(uint32_t));
    keys_.take_answers(known_.size(), known_.data());
    write_sorted(rows.data());
  }
}

}  // namespace fanfold
