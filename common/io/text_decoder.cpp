#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>

#include "base/error.h"
#include "io/codec.h"

namespace fanfold {
namespace {

class TextDecoder : public Decoder {
 public:
  explicit TextDecoder(const std::string& encoding)
      : encoding_(encoding), converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (converter_ != reinterpret_cast<iconv_t>(-1)) return;
    if (errno != EINVAL) throw_system_error("--encoding");
    throw UsageError("unknown encoding " + excerpt(encoding), "iconv -l lists the names");
  }
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;
  ~TextDecoder() override { iconv_close(converter_); }

  void decode(std::string_view& in, std::span<char>& out) override {
    if (in.empty()) return;
    char* from = const_cast<char*>(in.data());
    size_t left = in.size();
    const bool is_valid = convert(&from, &left, out);
    offset_ += in.size() - left;
    in = {from, left};
    if (!is_valid) {
      throw Error(fmt::format("line {}: byte {} is not valid {}", line_, offset_ + 1, encoding_),
                  "check the name given to --encoding");
    }
  }

  void finish(std::string_view rest, std::span<char>& out) override {
    // Some encodings hold a letter back, in case an accent follows.
    convert(nullptr, nullptr, out);
    if (rest.empty()) return;
    throw Error(fmt::format("line {}: the input ends inside a {} character, which starts at byte {}", line_,
                            encoding_, offset_ + 1));
  }

  size_t memory() const override { return size_t{64} << 10; }

 private:
  bool convert(char** from, size_t* left, std::span<char>& out) {
    char* to = out.data();
    size_t room = out.size();
    const bool failed =
        iconv(converter_, from, left, &to, &room) == static_cast<size_t>(-1) && errno == EILSEQ;
    for (const char byte : out.first(out.size() - room)) {
      line_ += byte == '\r' || (byte == '\n' && previous_ != '\r');
      previous_ = byte;
    }
    out = {to, room};
    return !failed;
  }

  std::string encoding_;
  iconv_t converter_;
  uint64_t offset_ = 0;
  uint64_t line_ = 1;
  char previous_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> make_text_decoder(const std::string& encoding) {
  return std::make_unique<TextDecoder>(encoding);
}

}  // namespace fanfold
