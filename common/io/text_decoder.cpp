#include <fmt/core.h>
#include <iconv.h>

#include <algorithm>
#include <array>
#include <optional>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "io/codec.h"

namespace fanfold {
namespace {

// What iconv makes of each byte, in an encoding that extends ASCII by single bytes. It is several times
// quicker.
class ByteTable {
 public:
  // Nothing for any other encoding: in those, some byte alone gives no character yet.
  static std::optional<ByteTable> of(iconv_t converter) {
    ByteTable table;
    for (size_t code = 0; code < table.characters_.size(); ++code) {
      auto& [bytes, size] = table.characters_[code];
      char byte = static_cast<char>(code);
      char *from = &byte, *to = bytes.data();
      size_t left = 1, room = bytes.size();
      const bool is_invalid =
          iconv(converter, &from, &left, &to, &room) == static_cast<size_t>(-1) && errno == EILSEQ;
      iconv(converter, nullptr, nullptr, nullptr, nullptr);
      size = left == 0 ? bytes.size() - room : 0;
      if (code < 0x80 ? size != 1 || bytes[0] != byte : (size == 0) != is_invalid) return std::nullopt;
    }
    return table;
  }

  // Stops at an invalid byte, and near the end of either side.
  void convert(std::string_view& in, std::span<char>& out) const {
    const char *from = in.data(), *const from_end = from + in.size();
    char *to = out.data(), *const to_end = to + out.size();
    while (std::min(from_end - from, to_end - to) >= 20) {
      const auto high = load<Words>(from) & each_byte * 0x80;
      store(to, load<Bytes>(from));
      if ((high[0] | high[1]) == 0) {
        from += sizeof(Bytes);
        to += sizeof(Bytes);
        continue;
      }
      const int ascii = (std::countr_zero(high[0]) + (high[0] == 0) * std::countr_zero(high[1])) / 8;
      const Character& character = characters_[static_cast<uint8_t>(from[ascii])];
      if (character.size == 0) break;
      store(to + ascii, character.bytes);
      from += ascii + 1;
      to += ascii + character.size;
    }
    in = {from, from_end};
    out = {to, to_end};
  }

 private:
  struct Character {
    std::array<char, 4> bytes{};
    uint32_t size = 0;  // 0 for an invalid byte
  };

  std::array<Character, 256> characters_;
};

class TextDecoder : public Decoder {
 public:
  explicit TextDecoder(const std::string& encoding)
      : encoding_(encoding), converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (converter_ != reinterpret_cast<iconv_t>(-1)) {
      table_ = ByteTable::of(converter_);
      may_be_mistaken_ = !table_ && has_wide_letters();
      return;
    }
    if (errno != EINVAL) throw_system_error("--encoding");
    throw UsageError("unknown encoding " + excerpt(encoding), "iconv -l lists the names");
  }
  TextDecoder(const TextDecoder&) = delete;
  TextDecoder& operator=(const TextDecoder&) = delete;
  ~TextDecoder() override { iconv_close(converter_); }

  void decode(std::string_view& in, std::span<char>& out) override {
    if (in.empty()) return;
    if (offset_ == 0 && byte_order_mark.starts_with(in.substr(0, byte_order_mark.size()))) {
      if (in.size() < byte_order_mark.size()) return;
      read_as_utf8();
    }
    may_be_mistaken_ = may_be_mistaken_ && is_ascii(in) && in.find('\0') == in.npos;
    const size_t size = in.size();
    const char* const start = out.data();
    if (table_) table_->convert(in, out);
    char* from = const_cast<char*>(in.data());
    size_t left = in.size();
    const bool is_valid = convert(&from, &left, out);
    count_lines({start, out.data()});
    offset_ += size - left;
    in = {from, left};
    if (!is_valid) {
      throw Error(fmt::format("line {}: byte {} is not valid {}", line_, offset_ + 1, encoding_),
                  "check the name given to --encoding");
    }
  }

  void finish(std::string_view rest, std::span<char>& out) override {
    // Some encodings hold a letter back, in case an accent follows.
    convert(nullptr, nullptr, out);
    if (may_be_mistaken_ && offset_ + rest.size() > 0)
      throw Error(fmt::format("this is plain ASCII, not {}", encoding_),
                  "check the name given to --encoding");
    if (rest.empty()) return;
    throw Error(fmt::format("line {}: the input ends inside a {} character, which starts at byte {}", line_,
                            encoding_, offset_ + 1));
  }

  size_t memory() const override { return size_t{64} << 10; }

 private:
  // As in UTF-16, where most ASCII text is valid too, and means something else.
  bool has_wide_letters() {
    char letter = 'a', room[8];
    char* from = &letter;
    size_t left = 1;
    std::span<char> out(room);
    const bool is_wide = convert(&from, &left, out) && left == 1;
    iconv(converter_, nullptr, nullptr, nullptr, nullptr);
    return is_wide;
  }

  // The file's own word counts for more than an option that may be meant for other files.
  void read_as_utf8() {
    TextDecoder utf8("UTF-8");
    std::swap(converter_, utf8.converter_);
    encoding_ = utf8.encoding_;
    table_.reset();
  }

  bool convert(char** from, size_t* left, std::span<char>& out) {
    char* to = out.data();
    size_t room = out.size();
    const bool failed =
        iconv(converter_, from, left, &to, &room) == static_cast<size_t>(-1) && errno == EILSEQ;
    out = {to, room};
    return !failed;
  }

  void count_lines(std::string_view text) {
    line_ += count_line_ends(text, after_cr_);
    if (!text.empty()) after_cr_ = text.ends_with('\r');
  }

  std::string encoding_;
  iconv_t converter_;
  std::optional<ByteTable> table_;
  bool may_be_mistaken_ = false;
  uint64_t offset_ = 0;
  uint64_t line_ = 1;
  bool after_cr_ = false;
};

}  // namespace

std::unique_ptr<Decoder> make_text_decoder(const std::string& encoding) {
  return std::make_unique<TextDecoder>(encoding);
}

}  // namespace fanfold
