#include "io/output.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/buffer.h"
#include "base/counters.h"
#include "base/threads.h"
#include "io/atomic_file.h"
#include "io/codec.h"

namespace fanfold {
namespace {

class GatheringOutput : public Output {
 public:
  void write(std::string_view bytes) override {
    constexpr size_t gathered_size = 96 << 10;
    const bool is_large = bytes.size() >= gathered_size / 3;
    if (is_large || gathered_.size() + bytes.size() > gathered_size) flush();
    if (is_large) {
      file().write(bytes);
    } else {
      gathered_.append(bytes);
    }
    counters.bytes_written += bytes.size();
  }

  void flush() override {
    file().write(gathered_.view());
    gathered_.clear();
  }

 private:
  virtual const File& file() const = 0;

  Buffer gathered_;
};

class DirectOutput final : public GatheringOutput {
 public:
  explicit DirectOutput(File target) : file_(std::move(target)) { file_.enlarge_pipe(); }

  void finish() override {
    flush();
    file_.close();
  }

 private:
  const File& file() const override { return file_; }

  File file_;
};

class AtomicOutput final : public GatheringOutput {
 public:
  explicit AtomicOutput(const std::string& path) : draft_(path) {}

  void finish() override {
    flush();
    draft_.publish();
  }

 private:
  const File& file() const override { return draft_.file(); }

  AtomicFile draft_;
};

// Ignores flush(), so that the bytes do not depend on when rows arrive.
class CompressedOutput final : public Output {
 public:
  CompressedOutput(std::unique_ptr<Output> stored, std::unique_ptr<Encoder> encoder, unsigned threads)
      : stored_(std::move(stored)),
        encoder_(std::move(encoder)),
        threads_(std::clamp(threads, 1U, Encoder::most_threads)) {
    stored_->write(encoder_->header());
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      if (plain_.size() == threads_ * chunk_size) compress();
      const std::string_view taken = bytes.substr(0, threads_ * chunk_size - plain_.size());
      encoder_->account(taken);
      plain_.append(taken);
      bytes.remove_prefix(taken.size());
    }
  }

  void finish() override {
    compress();
    stored_->write(encoder_->trailer());
    stored_->finish();
  }

 private:
  static constexpr size_t chunk_size = 512 << 10;

  void compress() {
    // An empty file is one empty chunk.
    const size_t chunks = std::max<size_t>((plain_.size() + chunk_size - 1) / chunk_size, 1);
    for_each_on_threads(chunks, threads_, [&](size_t chunk, unsigned thread) {
      encoder_->compress(plain_.view().substr(chunk * chunk_size, chunk_size), packed_[chunk], thread);
    });
    for (size_t chunk = 0; chunk < chunks; ++chunk) stored_->write(packed_[chunk].view());
    plain_.clear();
  }

  std::unique_ptr<Output> stored_;
  std::unique_ptr<Encoder> encoder_;
  unsigned threads_;
  Buffer plain_;
  std::array<Buffer, Encoder::most_threads> packed_;
};

std::unique_ptr<Output> open_stored(const std::string& path) {
  if (path == "-") return open_standard_output();
  // Opening /dev/stdout anew would lose the position in a file, and the append mode.
  if (const std::optional<int> descriptor = descriptor_named(follow_links(path))) {
    return std::make_unique<DirectOutput>(File::duplicate(*descriptor, path));
  }
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
    return std::make_unique<DirectOutput>(File::open(path, O_WRONLY));
  }
  return std::make_unique<AtomicOutput>(path);
}

}  // namespace

std::unique_ptr<Output> open_standard_output() {
  return std::make_unique<DirectOutput>(File::duplicate(STDOUT_FILENO, "standard output"));
}

bool has_compressed_name(std::string_view path) { return path.ends_with(".gz") || path.ends_with(".zst"); }

std::unique_ptr<Output> open_output(const std::string& path, unsigned threads) {
  if (!has_compressed_name(path)) return open_stored(path);
  return std::make_unique<CompressedOutput>(
      open_stored(path), path.ends_with(".gz") ? make_gzip_encoder() : make_zstd_encoder(), threads);
}

}  // namespace fanfold
