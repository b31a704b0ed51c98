#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/buffer.h"

namespace fanfold {

// Turns stored bytes into plain ones, and does no I/O. Its errors leave the file's name to the caller.
class Decoder {
 public:
  // With less room than this, a decoder may be unable to go on.
  static constexpr size_t least_room = 32;

  virtual ~Decoder() = default;
  // Advances both, also when it throws. Where it advances neither, it needs more input.
  virtual void decode(std::string_view& in, std::span<char>& out) = 0;
  // The input has ended, with `rest` not taken.
  virtual void finish(std::string_view rest, std::span<char>& out) = 0;
  virtual size_t memory() const = 0;
};

std::unique_ptr<Decoder> make_gzip_decoder();
std::unique_ptr<Decoder> make_zstd_decoder(size_t memory);
std::unique_ptr<Decoder> make_text_decoder(const std::string& encoding);

// Compresses chunks independently, so that threads can share the work without changing the result.
class Encoder {
 public:
  static constexpr unsigned most_threads = 4;

  virtual ~Encoder() = default;
  virtual std::string header() const { return {}; }
  // Replaces `out`. Calls with different `thread` numbers may run at once.
  virtual void compress(std::string_view chunk, Buffer& out, unsigned thread) = 0;
  // Sees every plain byte, in order.
  virtual void account(std::string_view) {}
  virtual std::string trailer() const { return {}; }
};

std::unique_ptr<Encoder> make_gzip_encoder();
std::unique_ptr<Encoder> make_zstd_encoder();

}  // namespace fanfold
