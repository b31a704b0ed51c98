#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "io/codec.h"

namespace fanfold {
namespace {

// ISA-L takes its input through pointers that are not const, and counts in 32 bits.
uint8_t* as_bytes(const char* data) { return reinterpret_cast<uint8_t*>(const_cast<char*>(data)); }
uint32_t as_count(size_t size) { return std::min<size_t>(size, 1 << 30); }

class GzipDecoder : public Decoder {
 public:
  GzipDecoder() { isal_inflate_init(&state_); }

  void decode(std::string_view& in, std::span<char>& out) override {
    if (place_ == Place::between_members && !start_member(in)) return;
    state_.next_in = as_bytes(in.data());
    state_.avail_in = as_count(in.size());
    state_.next_out = as_bytes(out.data());
    state_.avail_out = as_count(out.size());
    const int result = step();
    in.remove_prefix(as_count(in.size()) - state_.avail_in);
    if (result >= 0 || result == ISAL_INCORRECT_CHECKSUM) {
      out = out.subspan(as_count(out.size()) - state_.avail_out);
    }
    if (result == ISAL_INCORRECT_CHECKSUM) throw Error("the gzip data is damaged: its checksum is wrong");
    if (result < 0) throw Error("the gzip data is damaged");
  }

  void finish(std::string_view, std::span<char>&) override {
    if (place_ != Place::between_members) throw Error("the gzip data is cut short");
  }

  size_t memory() const override { return sizeof *this; }

 private:
  enum class Place { between_members, header, body };

  bool start_member(std::string_view& in) {
    // Tapes and some archivers pad with zeros.
    in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
    if (in.empty()) return false;
    if (in[0] != '\x1f') throw Error("other bytes follow the end of the gzip data");
    isal_inflate_reset(&state_);
    state_.crc_flag = ISAL_GZIP_NO_HDR_VER;
    header_ = {};
    place_ = Place::header;
    return true;
  }

  int step() {
    // isal_inflate() can read the header too, but forgets its flags where it comes in two pieces.
    if (place_ == Place::header) {
      const int result = isal_read_gzip_header(&state_, &header_);
      if (result != ISAL_DECOMP_OK) return result;
      place_ = Place::body;
    }
    const int result = isal_inflate(&state_);
    if (state_.block_state == ISAL_BLOCK_FINISH) place_ = Place::between_members;
    return result;
  }

  inflate_state state_;
  isal_gzip_header header_{};
  Place place_ = Place::between_members;
};

// Writes one member, since some readers stop after the first.
class GzipEncoder : public Encoder {
 public:
  std::string header() const override { return {"\x1f\x8b\x08\0\0\0\0\0\0\x03", 10}; }

  void compress(std::string_view chunk, Buffer& out, unsigned thread) override {
    if (!workspaces_[thread]) workspaces_[thread] = std::make_unique<Workspace>();
    auto& [stream, tables] = *workspaces_[thread];
    out.resize(chunk.size() + chunk.size() / 8 + 1024);
    isal_deflate_stateless_init(&stream);
    stream.level = 1;
    stream.level_buf = tables.data();
    stream.level_buf_size = tables.size();
    stream.flush = FULL_FLUSH;
    stream.next_in = as_bytes(chunk.data());
    stream.avail_in = chunk.size();
    stream.next_out = as_bytes(out.data());
    stream.avail_out = out.size();
    if (isal_deflate_stateless(&stream) != COMP_OK) throw Error("gzip compression failed");
    out.resize(stream.total_out);
  }

  void account(std::string_view bytes) override {
    checksum_ = crc32_gzip_refl(checksum_, as_bytes(bytes.data()), bytes.size());
    size_ += bytes.size();
  }

  std::string trailer() const override {
    std::string bytes("\x03\0", 2);  // an empty final block
    for (const uint32_t number : {checksum_, size_}) {
      for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(number >> shift);
    }
    return bytes;
  }

 private:
  struct Workspace {
    isal_zstream stream;
    alignas(16) std::array<uint8_t, ISAL_DEF_LVL1_DEFAULT> tables;
  };

  std::array<std::unique_ptr<Workspace>, most_threads> workspaces_;
  uint32_t checksum_ = 0;
  uint32_t size_ = 0;  // modulo 2^32, as the format has it
};

}  // namespace

std::unique_ptr<Decoder> make_gzip_decoder() { return std::make_unique<GzipDecoder>(); }
std::unique_ptr<Encoder> make_gzip_encoder() { return std::make_unique<GzipEncoder>(); }

}  // namespace fanfold
