#include "io/input_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "base/counters.h"
#include "io/stream.h"

namespace fanfold {

class InputFile::Stored : public Stream {
 public:
  explicit Stored(const InputFile& input) : input_(input) {}

  std::optional<size_t> read(std::span<char> out) override {
    // A terminal would go on after its end.
    if (ended_) return 0;
    // Standard input may block, and a FIFO that no writer has opened yet would read as ended.
    if (input_.is_pipe_ && !input_.file_.wait_for(POLLIN, 0)) return std::nullopt;
    const std::optional<size_t> count =
        input_.has_size_ ? read_sized(out) : input_.file_.read_some(out.data(), out.size());
    counters.bytes_read += count.value_or(0);
    ended_ = count == 0;
    return count;
  }

 private:
  size_t read_sized(std::span<char> out) {
    const size_t count = std::min<uint64_t>(out.size(), input_.size_ - offset_);
    input_.read_at(out.data(), count, offset_);
    offset_ += count;
    if (count == 0) input_.check_unchanged();
    return count;
  }

  const InputFile& input_;
  uint64_t offset_ = 0;
  bool ended_ = false;
};

InputFile::InputFile(const std::string& path, const Decoding& decoding, const std::atomic<bool>& cancelled)
    : cancelled_(cancelled), decoder_memory_(decoding.memory), is_standard_input_(path == "-") {
  std::unique_ptr<Decoder> converter;
  if (!decoding.encoding.empty()) converter = make_text_decoder(decoding.encoding);
  file_ = is_standard_input_ ? File::duplicate(STDIN_FILENO, "standard input")
                             : File::open(path, O_RDONLY | O_NONBLOCK);
  const struct stat status = file_.status();
  if (S_ISDIR(status.st_mode)) throw_system_error(name(), EISDIR);
  is_pipe_ = !S_ISREG(status.st_mode);
  if (S_ISFIFO(status.st_mode)) file_.enlarge_pipe();
  if (!is_pipe_) inspect_regular(status);

  seekable_ = has_size_ && !converter && !is_compressed(head_.view());
  if (converter) {
    stream();
    stream_ = decoded(std::move(stream_), name(), std::move(converter));
  }
  if (has_size_ && !seekable_) look_ahead();  // so that memory() is known
}

InputFile::~InputFile() = default;

// One read gives a small file's magic, its bytes and the proof that it ends where it says.
void InputFile::inspect_regular(const struct stat& status) {
  constexpr size_t small_size = 32 << 10;
  if (is_standard_input_)
    start_ = std::clamp<off_t>(lseek(file_.descriptor(), 0, SEEK_CUR), 0, status.st_size);
  size_ = status.st_size - start_;
  // Doubles the read-ahead, which makes a cold file a fifth quicker.
  if (size_ > small_size) posix_fadvise(file_.descriptor(), 0, 0, POSIX_FADV_SEQUENTIAL);
  const size_t wanted = size_ <= small_size ? size_ + 1 : magic_size;
  const size_t expected = std::min<uint64_t>(wanted, size_);
  const size_t count = file_.read_some_at(head_.room(wanted), wanted, start_);
  has_size_ = count == expected || status.st_blocks > 0;
  if (!has_size_) return;
  if (count > expected) throw Error(name() + ": the file grew while it was read");
  file_.read_at(head_.data() + count, expected - count, start_ + count);
  head_.resize(expected);
}

void InputFile::read_at(char* to, size_t size, uint64_t offset) const {
  if (offset + size <= head_.size()) {
    head_.view().copy(to, size, offset);
  } else {
    file_.read_at(to, size, start_ + offset);
  }
}

void InputFile::check_unchanged() const {
  if (!has_size_) return;
  const uint64_t end = start_ + size_;
  if (is_standard_input_) lseek(file_.descriptor(), end, SEEK_SET);
  if (head_.size() == size_) return;
  if (const uint64_t now = file_.status().st_size; now != end) {
    throw Error(fmt::format("{}: the file {} while it was read", name(), now > end ? "grew" : "shrank"));
  }
}

Stream& InputFile::stream() {
  if (!stream_) stream_ = decompressed(std::make_unique<Stored>(*this), name(), decoder_memory_);
  return *stream_;
}

// Keeps a fault for later, so that the bytes before it come out first.
std::optional<size_t> InputFile::read_stream(char* to, size_t size) {
  try {
    return failure_ ? 0 : stream().read({to, size});
  } catch (const Error&) {
    failure_ = std::current_exception();
    return 0;
  }
}

// False where nothing has arrived yet.
bool InputFile::look_ahead() {
  if (!ahead_.empty()) return true;
  std::array<char, Decoder::least_room> bytes;
  const std::optional<size_t> count = read_stream(bytes.data(), bytes.size());
  ahead_.assign(bytes.data(), count.value_or(0));
  return count.has_value();
}

bool InputFile::would_wait() { return is_pipe_ && !look_ahead(); }

size_t InputFile::read(char* to, size_t size) {
  constexpr int patience_ms = 40;
  // A decoder needs some room, so the smallest reads go through the look-ahead.
  const bool is_direct = ahead_.empty() && size >= Decoder::least_room;
  std::optional<size_t> count;
  while (is_direct ? !(count = read_stream(to, size)) : !look_ahead()) {
    if (cancelled_) throw Cancelled();
    file_.wait_for(POLLIN, patience_ms);
  }
  if (count && *count > 0) return *count;
  if (ahead_.empty() && failure_) std::rethrow_exception(failure_);
  const size_t done = ahead_.copy(to, size);
  ahead_.erase(0, done);
  if (done == 0 || size - done < Decoder::least_room) return done;
  return done + read_stream(to + done, size - done).value_or(0);
}

size_t InputFile::memory() const { return stream_ ? stream_->memory() : 0; }

}  // namespace fanfold
