#include "io/stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <exception>

#include "base/error.h"

namespace fanfold {
namespace {

using namespace std::string_view_literals;

struct Magic {
  std::string_view bytes;  // '?' stands for any byte
  std::string_view format;
};

constexpr std::array<Magic, 6> magics = {{{"\x1f\x8b", "gzip"},
                                          {"\x28\xb5\x2f\xfd", "zstd"},
                                          {"?\x2a\x4d\x18", "zstd"},  // a skippable frame
                                          {"BZh?1AY&SY", "bzip2"},
                                          {"BZh?\x17\x72\x45\x38\x50\x90", "bzip2"},  // of an empty file
                                          {"\xfd\x37zXZ\0"sv, "xz"}}};

// The first magic that agrees with `start` as far as both go.
const Magic* find_magic(std::string_view start) {
  const auto found = std::ranges::find_if(magics, [&](const Magic& magic) {
    const std::string_view common = magic.bytes.substr(0, start.size());
    return std::equal(common.begin(), common.end(), start.begin(),
                      [](char wanted, char byte) { return wanted == '?' || wanted == byte; });
  });
  return found != magics.end() ? &*found : nullptr;
}

class DecodedStream : public Stream {
 public:
  DecodedStream(std::unique_ptr<Stream> stored, std::string name, std::unique_ptr<Decoder> decoder,
                std::string_view start = {})
      : stored_(std::move(stored)), name_(std::move(name)), decoder_(std::move(decoder)) {
    input_.room(input_size);
    input_.append(start);
    unread_ = input_.view();
  }

  std::optional<size_t> read(std::span<char> out) override {
    const size_t room = out.size();
    // The bytes before a fault come out first, as they may hold an earlier one.
    try {
      while (!failure_ && !ended_ && out.size() >= Decoder::least_room && advance(out)) {
      }
    } catch (const Error&) {
      failure_ = std::current_exception();
    }
    if (out.size() < room) return room - out.size();
    if (failure_) std::rethrow_exception(failure_);
    return ended_ ? std::optional<size_t>(0) : std::nullopt;
  }

  size_t memory() const override { return input_.capacity() + decoder_->memory() + stored_->memory(); }

 private:
  // No multiple of a page, or every read could fall at the one distance from its source that AMD's Zen is
  // slow at.
  static constexpr size_t input_size = (120 << 10) + 64;

  // False where more input must first arrive.
  bool advance(std::span<char>& out) {
    const size_t before = unread_.size() + out.size();
    naming_errors([&] { decoder_->decode(unread_, out); });
    if (unread_.size() + out.size() < before) return true;

    input_.erase_front(input_.size() - unread_.size());
    const size_t room = input_size - input_.size();
    const std::optional<size_t> count = stored_->read({input_.room(room), room});
    input_.resize(input_.size() + count.value_or(0));
    unread_ = input_.view();
    ended_ = count == 0;
    if (ended_) naming_errors([&] { decoder_->finish(unread_, out); });
    return count.has_value();
  }

  template <class Call>
  void naming_errors(const Call& call) const {
    try {
      call();
    } catch (const Error& error) {
      throw Error(fmt::format("{}: {}", name_, error.what()), error.hint());
    }
  }

  std::unique_ptr<Stream> stored_;
  std::string name_;
  std::unique_ptr<Decoder> decoder_;
  Buffer input_;
  std::string_view unread_;
  std::exception_ptr failure_;
  bool ended_ = false;
};

class DecompressedStream : public Stream {
 public:
  DecompressedStream(std::unique_ptr<Stream> stored, std::string name, size_t memory)
      : inner_(std::move(stored)), name_(std::move(name)), memory_(memory) {}

  std::optional<size_t> read(std::span<char> out) override {
    if (!recognised_ && !recognise()) return std::nullopt;
    if (start_.empty()) return inner_->read(out);
    return std::exchange(start_, {}).copy(out.data(), out.size());
  }

  size_t memory() const override { return inner_->memory(); }

 private:
  // Waits for no more bytes than it needs, so that a slow pipe's short first row comes out.
  bool recognise() {
    while (find_magic(start_) != nullptr && !is_compressed(start_)) {
      std::array<char, Decoder::least_room> bytes;
      const std::optional<size_t> count = inner_->read(std::span(bytes).first(bytes.size() - start_.size()));
      if (!count) return false;
      if (count == 0) break;
      start_.append(bytes.data(), *count);
    }
    if (is_compressed(start_)) {
      std::unique_ptr<Decoder> decoder = decoder_for(find_magic(start_)->format);
      inner_ = std::make_unique<DecodedStream>(std::move(inner_), name_, std::move(decoder), start_);
      start_.clear();
    }
    return recognised_ = true;
  }

  std::unique_ptr<Decoder> decoder_for(std::string_view format) const {
    if (format == "gzip") return make_gzip_decoder();
    if (format == "zstd") return make_zstd_decoder(memory_);
    throw Error(fmt::format("{}: is compressed with {}, and only gzip and zstd can be read", name_, format),
                fmt::format("pipe it through {} -dc", format));
  }

  std::unique_ptr<Stream> inner_;
  std::string name_;
  size_t memory_;
  std::string start_;
  bool recognised_ = false;
};

}  // namespace

bool is_compressed(std::string_view start) {
  const Magic* magic = find_magic(start);
  return magic != nullptr && start.size() >= magic->bytes.size();
}

std::unique_ptr<Stream> decompressed(std::unique_ptr<Stream> stored, std::string name, size_t memory) {
  return std::make_unique<DecompressedStream>(std::move(stored), std::move(name), memory);
}

std::unique_ptr<Stream> decoded(std::unique_ptr<Stream> stored, std::string name,
                                std::unique_ptr<Decoder> decoder) {
  return std::make_unique<DecodedStream>(std::move(stored), std::move(name), std::move(decoder));
}

}  // namespace fanfold
