#include <fmt/core.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include "base/error.h"
#include "io/codec.h"

namespace fanfold {
namespace {

struct Free {
  void operator()(ZSTD_DCtx* context) const { ZSTD_freeDCtx(context); }
  void operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }
};

class ZstdDecoder : public Decoder {
 public:
  explicit ZstdDecoder(size_t memory)
      // 2^23 is the widest window of zstd's levels up to 19.
      : window_log_(std::clamp(static_cast<int>(std::bit_width(memory)) - 1, 23, 31)) {
    if (!context_) throw std::bad_alloc();
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, window_log_);
  }

  void decode(std::string_view& in, std::span<char>& out) override {
    // zstd takes many calls without progress for an error.
    if (in.empty() && !holds_output_) return;
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(result)) fail(result);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    inside_frame_ = result != 0;
    holds_output_ = inside_frame_ && out.empty();
  }

  void finish(std::string_view, std::span<char>&) override {
    if (inside_frame_) throw Error("the zstd data is cut short");
  }

  size_t memory() const override { return ZSTD_sizeof_DCtx(context_.get()); }

 private:
  [[noreturn]] void fail(size_t result) const {
    switch (ZSTD_getErrorCode(result)) {
      case ZSTD_error_memory_allocation:
        throw std::bad_alloc();
      case ZSTD_error_frameParameter_windowTooLarge:
        throw Error(fmt::format("the zstd data needs a window of more than the {} MiB that --memory allows",
                                1 << (window_log_ - 20)),
                    "raise --memory to eight times the window, or pipe it through zstd -dc --long=31");
      case ZSTD_error_checksum_wrong:
        throw Error("the zstd data is damaged: its checksum is wrong");
      default:
        throw Error(fmt::format("the zstd data is damaged: {}", ZSTD_getErrorName(result)));
    }
  }

  std::unique_ptr<ZSTD_DCtx, Free> context_{ZSTD_createDCtx()};
  int window_log_;
  bool inside_frame_ = false;
  bool holds_output_ = false;
};

// Each chunk is a frame.
class ZstdEncoder : public Encoder {
 public:
  void compress(std::string_view chunk, Buffer& out, unsigned thread) override {
    std::unique_ptr<ZSTD_CCtx, Free>& context = contexts_[thread];
    if (!context) {
      context.reset(ZSTD_createCCtx());
      if (!context) throw std::bad_alloc();
      ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
      ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
    }
    out.resize(ZSTD_compressBound(chunk.size()));
    const size_t size = ZSTD_compress2(context.get(), out.data(), out.size(), chunk.data(), chunk.size());
    if (ZSTD_isError(size)) throw Error(fmt::format("zstd compression failed: {}", ZSTD_getErrorName(size)));
    out.resize(size);
  }

 private:
  std::array<std::unique_ptr<ZSTD_CCtx, Free>, most_threads> contexts_;
};

}  // namespace

std::unique_ptr<Decoder> make_zstd_decoder(size_t memory) { return std::make_unique<ZstdDecoder>(memory); }
std::unique_ptr<Encoder> make_zstd_encoder() { return std::make_unique<ZstdEncoder>(); }

}  // namespace fanfold
