#include "fanout/fan_out.h"

#include <algorithm>

#include "base/machine.h"
#include "fanout/appender.h"
#include "fanout/stored_folder.h"
#include "fanout/terms.h"
#include "io/path.h"

namespace fanfold {
namespace {

// With less for each file, opening it costs more than a detour through the backlog.
constexpr size_t least_for_each_file = 4 << 10;

}  // namespace

FanOut::FanOut(Plan plan)
    : plan_(std::move(plan)),
      budget_(Budget::of(plan_.resources)),
      writers_(std::clamp<size_t>(descriptor_limit() / 8, 1, plan_.resources.threads)),
      naming_(plan_.scheme, plan_.key.size()),
      groups_(std::in_place, naming_, budget_.tables) {
  const LockedAppend lock(plan_.folder, locking());
  tidy_beside(lock, writers_);
  std::optional<ManifestReader> earlier = plan_.appends ? ManifestReader::open(lock.target()) : std::nullopt;
  if (earlier) {
    agree(earlier->terms(), plan_.terms, plan_.folder);
    return;
  }
  refuse_unreplaceable(lock.target());
  check_folder(lock);
  if (!plan_.appends) draft_.emplace(lock, plan_.folder, plan_.heading, writers_);
}

LockedAppend::Locking FanOut::locking() const {
  return plan_.appends ? LockedAppend::Locking::required : LockedAppend::Locking::where_possible;
}

void FanOut::check_folder(const LockedAppend& lock) const {
  refuse_foreign_files(lock.target(), plan_.resources.memory / 4);
}

Job FanOut::job(const Projection& projection) {
  Job job;
  job.demand = projection.demand();
  job.demand.valued = plan_.key;
  job.make_step = [&](unsigned) {
    return [bundler = std::make_shared<Bundler>(plan_.scheme, plan_.key, projection.writer())](
               Rows& rows, Selection selection, Parcel& parcel) { bundler->write(rows, selection, parcel); };
  };
  job.deliver = [this](Parcel& parcel) {
    for_each_batch(parcel, [this](const Bundles& bundles) { add(bundles); });
  };
  job.waiting_room = plan_.resources.memory / 16;
  return job;
}

void FanOut::add(const Bundles& bundles) {
  if (groups_->text_size() >= groups_->ample_text() && is_worth_writing()) make_room();
  while (groups_->file_count() > 0 && !groups_->find_room_for(bundles)) make_room();
  groups_->add(bundles);
  if (groups_->file_count() > plan_.most_files) throw too_many_files_error(plan_.most_files);
}

// Once rows wait in the backlog, later ones must not pass them.
bool FanOut::is_worth_writing() const {
  return draft_ && !backlog_ && groups_->text_size() > groups_->filled_count() * least_for_each_file;
}

void FanOut::make_room() {
  if (is_worth_writing())
    return groups_->hand_over([&](std::span<const Portion> portions) { draft_->write(portions); });
  if (!backlog_) backlog_.emplace(naming_, plan_.most_files, budget_, plan_.resources.tmpdir);
  backlog_->add(*groups_);
  groups_.emplace(naming_, budget_.tables);
}

void FanOut::add_every_bucket() {
  Buffer numbers;
  numbers.resize(Rows::max_size * sizeof(Bucket));
  std::string_view labels[Rows::max_size];
  const uint32_t zeros[Rows::max_size] = {};
  for (uint64_t first = 0; first < plan_.scheme.buckets; first += Rows::max_size) {
    const size_t count = std::min<uint64_t>(Rows::max_size, plan_.scheme.buckets - first);
    for (size_t index = 0; index < count; ++index) {
      char* const place = numbers.data() + index * sizeof(Bucket);
      labels[index] = {place, store<Bucket>(place, first + index)};
    }
    add({{labels, count}, numbers.data(), 0, zeros, zeros});
  }
}

void FanOut::hand_over(const NameTaker& note, const PortionTaker& take) {
  const PortionTaker take_and_note = [&](std::span<const Portion> portions) {
    take(portions);
    for (const Portion& portion : portions) {
      if (portion.is_last) note(portion.name);
    }
  };
  backlog_ ? backlog_->hand_over(take_and_note) : groups_->hand_over(take_and_note);
  backlog_.reset();
  groups_.reset();
}

void FanOut::complete_draft(const NameTaker& note) {
  Ledger ledger(draft_->manifest(), plan_.terms, std::nullopt, naming_, plan_.most_files);
  hand_over(note, [&](std::span<const Portion> portions) {
    for (const Portion& portion : portions) ledger.enter(portion);
    draft_->write(portions);
  });
  ledger.finish();
}

void FanOut::append(ManifestReader earlier, LockedAppend& lock, const NameTaker& note) {
  const Terms terms = agree(earlier.terms(), plan_.terms, plan_.folder);
  AtomicFile manifest(join_path(lock.target(), manifest_name));
  Ledger ledger(manifest.file(), terms, std::move(earlier), naming_, plan_.most_files);
  hand_over(note, [&](std::span<const Portion> portions) {
    for (const Portion& portion : portions) {
      append_portion(portion, plan_.heading, ledger, lock);
      ledger.enter(portion);
    }
  });
  ledger.finish();
  lock.commit_by_publishing(manifest);
}

void FanOut::finish(const NameTaker& note) {
  add_every_bucket();
  if (backlog_) {
    backlog_->add(*groups_);
    groups_.reset();
  }
  if (draft_) complete_draft(note);

  LockedAppend lock(plan_.folder, locking());
  tidy_beside(lock, writers_);
  check_folder(lock);
  if (plan_.appends) {
    if (std::optional<ManifestReader> earlier = ManifestReader::open(lock.target()))
      return append(std::move(*earlier), lock, note);
    draft_.emplace(lock, plan_.folder, plan_.heading, writers_);
    complete_draft(note);
  }
  draft_->publish(lock);
}

}  // namespace fanfold
