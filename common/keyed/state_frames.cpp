#include "keyed/state_frames.h"

#include <fmt/core.h>

#include <bit>

#include "base/hash.h"

namespace fanfold {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view signature = "fanfold state ";
constexpr std::string_view version_line = "fanfold state 1\n";
constexpr size_t frame_size = 64 << 10;
constexpr size_t label_size = sizeof(uint32_t) + sizeof(uint64_t);

uint64_t checksum_after(uint64_t before, std::string_view bytes) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), before);
}

}  // namespace

FrameWriter::FrameWriter(Output& output) : output_(output) { output_.write(version_line); }

void FrameWriter::write_frame(std::string_view bytes) {
  checksum_ = checksum_after(checksum_, bytes);
  char label[label_size];
  output_.write({label, store(store(label, static_cast<uint32_t>(bytes.size())), checksum_)});
  output_.write(bytes);
}

void FrameWriter::write(std::string_view bytes) {
  while (pending_.size() + bytes.size() >= frame_size) {
    const std::string_view part = bytes.substr(0, frame_size - pending_.size());
    bytes.remove_prefix(part.size());
    if (!pending_.empty()) pending_.append(part);
    write_frame(pending_.empty() ? part : pending_.view());
    pending_.clear();
  }
  pending_.append(bytes);
}

void FrameWriter::finish() {
  if (!pending_.empty()) write_frame(pending_.view());
  write_frame("");
  output_.finish();
}

FrameReader::FrameReader(const std::string& path, size_t decoder_memory)
    : file_(path, {"", decoder_memory}, never_cancelled_) {
  char start[version_line.size()];
  const std::string_view line(start, read(start, sizeof start));
  if (line == version_line) return;
  if (version_line.starts_with(line)) throw damage();
  if (!line.starts_with(signature))
    throw Error(fmt::format("{} is not a state", name()), "csvfanin --partial writes one");
  throw Error(fmt::format("{} is a state of a later version of Fanfold, or a damaged one", name()));
}

Error FrameReader::damage() const {
  return Error(fmt::format("{} is a damaged or incomplete state", name()), "run the job that made it again");
}

size_t FrameReader::read(char* to, size_t size) {
  size_t done = 0;
  for (size_t got = 1; done < size && got > 0; done += got) got = file_.read(to + done, size - done);
  return done;
}

void FrameReader::fill(size_t size) {
  bytes_.erase_front(std::exchange(taken_, 0));
  while (bytes_.size() < size && !has_ended_) {
    char label[label_size];
    if (read(label, label_size) < label_size) throw damage();
    const auto length = load<uint32_t>(label);
    if (length > frame_size) throw damage();
    char* frame = bytes_.room(length);
    if (read(frame, length) < length) throw damage();
    checksum_ = checksum_after(checksum_, {frame, length});
    has_ended_ = length == 0;
    if (checksum_ != load<uint64_t>(label + sizeof length) || (has_ended_ && read(label, 1) > 0))
      throw damage();
    bytes_.set_end(frame + length);
  }
}

}  // namespace fanfold
