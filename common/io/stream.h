#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/codec.h"

namespace fanfold {

// Bytes in order. No stream ever waits, so that a stack of them can tell exactly when its reader would.
class Stream {
 public:
  virtual ~Stream() = default;
  // 0 at the end, and nothing while more must first arrive. A decoder needs its least_room in `out`.
  virtual std::optional<size_t> read(std::span<char> out) = 0;
  virtual size_t memory() const { return 0; }
};

// How many first bytes tell whether a file is compressed.
inline constexpr size_t magic_size = 10;
bool is_compressed(std::string_view start);

// `stored`, through the decompressor that its first bytes call for, if any. Messages call it `name`.
std::unique_ptr<Stream> decompressed(std::unique_ptr<Stream> stored, std::string name, size_t memory);
std::unique_ptr<Stream> decoded(std::unique_ptr<Stream> stored, std::string name,
                                std::unique_ptr<Decoder> decoder);

}  // namespace fanfold
