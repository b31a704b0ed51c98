#include "io/sink.h"

#include <unistd.h>

#include <algorithm>

#include "base/buffer.h"
#include "base/counters.h"
#include "base/error.h"
#include "io/locked_append.h"
#include "io/spill_file.h"

namespace fanfold {
namespace {

class Sink final : public Output {
 public:
  Sink(std::string path, SinkHeader header, std::string tmpdir)
      : path_(std::move(path)), header_(std::move(header)), tmpdir_(std::move(tmpdir)) {
    // Before the work, too. What looks wrong without the lock may be what a killed job left.
    if (!fits(follow_links(path_))) refuse_unless_fitting(LockedAppend(path_).target());
  }

  void write(std::string_view bytes) override {
    counters.bytes_written += bytes.size();
    if (latest_.size() + bytes.size() <= held_size) return latest_.append(bytes);
    if (!spool_) spool_ = std::make_unique<SpillFile>(tmpdir_);
    spool_->append(latest_.view());
    spool_->append(bytes);
    latest_.clear();
  }

  void finish() override {
    LockedAppend sink(path_);
    refuse_unless_fitting(sink.target());
    std::string bytes = lead_in(sink.target());
    counters.bytes_written += bytes.size();
    for (uint64_t offset = 0; spool_ && offset < spool_->size();) {
      if (offset > 0) {
        sink.append(sink.target(), bytes);
        bytes.clear();
      }
      const size_t size = std::min<uint64_t>(UndoNote::most_bytes, spool_->size() - offset);
      bytes.resize(bytes.size() + size);
      spool_->read_at(bytes.data() + bytes.size() - size, size, offset);
      offset += size;
    }
    sink.commit_by_appending(sink.target(), bytes.append(latest_.view()));
  }

 private:
  static constexpr size_t held_size = 1 << 20;

  static File open_if_filled(const std::string& target) {
    File file = File::try_open(target, O_RDONLY | O_NONBLOCK);
    if (!file.is_open() && errno != ENOENT) file.fail();
    return file.is_open() && file.status().st_size > 0 ? std::move(file) : File();
  }

  bool fits(const std::string& target) const {
    const File file = open_if_filled(target);
    if (!file.is_open() || !header_.matches) return true;
    // Quotes and spaces can make an equal header longer.
    std::string start(4 * header_.text.size() + (16 << 10), '\0');
    size_t size = 0;
    while (const size_t got = file.read_some_at(start.data() + size, start.size() - size, size)) size += got;
    start.resize(size);
    return header_.matches(start);
  }

  void refuse_unless_fitting(const std::string& target) const {
    if (fits(target)) return;
    throw Error(path_ + ": its header differs from this job's, so nothing was added",
                "jobs that share a --sink must write the same columns");
  }

  // What must come before the rows: the header, or the line end that the sink's last row lacks.
  std::string lead_in(const std::string& target) const {
    const File file = open_if_filled(target);
    return file.is_open() ? std::string(missing_line_end(file, file.status().st_size)) : header_.text;
  }

  std::string path_;
  SinkHeader header_;
  std::string tmpdir_;
  std::unique_ptr<SpillFile> spool_;
  Buffer latest_;
};

}  // namespace

std::unique_ptr<Output> open_sink(const std::string& path, SinkHeader header, const std::string& tmpdir) {
  if (has_compressed_name(path)) {
    throw UsageError(path + ": a --sink cannot be compressed", "compress it once all the jobs are done");
  }
  const std::string target = follow_links(path);
  struct stat status {};
  const bool exists = stat(target.c_str(), &status) == 0;
  if (path == "-" || name_of(path).empty() || descriptor_named(target) ||
      (exists && !S_ISREG(status.st_mode))) {
    throw UsageError("--sink takes the name of a regular file, not " + excerpt(path));
  }
  // Found out now, and not after the work is done.
  if (access(folder_of(target).c_str(), W_OK) != 0 || (exists && access(target.c_str(), W_OK) != 0)) {
    throw_system_error(path);
  }
  return std::make_unique<Sink>(path, std::move(header), tmpdir);
}

}  // namespace fanfold
