#include "io/output.h"

#include <unistd.h>

#include <algorithm>
#include <future>
#include <vector>

#include "base/buffer.h"
#include "base/counters.h"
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
        chunks_(threads <= 1 ? 1 : std::min(threads + 2, Encoder::most_threads)) {
    stored_->write(encoder_->header());
  }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      if (chunks_[filling_].plain.size() == chunk_size) {
        // With both policies, a chunk that gets no thread is compressed when it is due.
        pass_on(chunks_.size() == 1 ? std::launch::deferred : std::launch::async | std::launch::deferred);
      }
      Buffer& plain = chunks_[filling_].plain;
      const std::string_view taken = bytes.substr(0, chunk_size - plain.size());
      encoder_->account(taken);
      plain.append(taken);
      bytes.remove_prefix(taken.size());
    }
  }

  void finish() override {
    // An empty file is one empty chunk.
    pass_on(std::launch::deferred);
    for (size_t left = chunks_.size() - 1; left > 0; --left) take_next();
    stored_->write(encoder_->trailer());
    stored_->finish();
  }

 private:
  static constexpr size_t chunk_size = 512 << 10;

  struct Chunk {
    Buffer plain;
    Buffer packed;
    std::future<void> compressed;  // last, so that it is waited for before the buffers go
  };

  void pass_on(std::launch policy) {
    chunks_[filling_].compressed = std::async(policy, [this, number = filling_] {
      encoder_->compress(chunks_[number].plain.view(), chunks_[number].packed, number);
    });
    take_next();
  }

  // Frees the oldest chunk.
  void take_next() {
    filling_ = (filling_ + 1) % chunks_.size();
    Chunk& chunk = chunks_[filling_];
    if (!chunk.compressed.valid()) return;
    chunk.compressed.get();
    stored_->write(chunk.packed.view());
    chunk.plain.clear();
  }

  std::unique_ptr<Output> stored_;
  std::unique_ptr<Encoder> encoder_;
  std::vector<Chunk> chunks_;  // a ring
  unsigned filling_ = 0;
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
