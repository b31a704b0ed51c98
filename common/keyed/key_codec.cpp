#include "keyed/key_codec.h"

#include <algorithm>
#include <bit>

#include "base/bytes.h"
#include "base/letter_case.h"
#include "base/number_key.h"
#include "base/number_printing.h"
#include "base/text.h"
#include "base/varint.h"

namespace fanfold {
namespace {

constexpr char escape = 1;
constexpr char text_tag = static_cast<char>(last_number_tag + 1);

// The offset of the first byte that is 0 or 1 in padded text, or else one at or past its end.
size_t find_reserved(std::string_view text) {
  for (size_t at = 0; at < text.size(); at += 8) {
    const auto word = load<uint64_t>(text.data() + at);
    const uint64_t reserved = (word - 2 * each_byte) & ~word & 0x80 * each_byte;
    if (reserved != 0) return at + std::countr_zero(reserved) / 8;
  }
  return text.size();
}

size_t count_reserved(std::string_view text) {
  return count_bytes(
      text, 0, [](auto unit, const char* place) { return (load<decltype(unit)>(place) | escape) == escape; });
}

[[gnu::always_inline]] inline void append_escaped(std::string_view text, Buffer& out) {
  for (size_t at = 0; (at = find_reserved(text)) < text.size(); text.remove_prefix(at + 1)) {
    out.append(text.substr(0, at));
    out.push_back(escape);
    out.push_back(static_cast<char>(text[at] + 1));
  }
  out.set_end(copy_padded(out.room(text.size()), text.data(), text.size()));
}

// Replaces each value by what `append` adds to `storage` for it.
template <class Append>
void rewrite(std::span<std::string_view> values, Buffer& storage, Append append) {
  storage.resize(0);
  for (std::string_view& value : values) {
    const size_t start = storage.size();
    append(value);
    // The storage may yet move, so only the size counts so far.
    value = {storage.data(), storage.size() - start};
  }
  const char* next = storage.data();
  for (std::string_view& value : values) value = {std::exchange(next, next + value.size()), value.size()};
}

}  // namespace

void encode_bare(std::string_view value, Buffer& out) {
  append_escaped(value, out);
  out.push_back('\0');
}

void fold_values(std::span<std::string_view> values, Buffer& storage) {
  rewrite(values, storage, [&](std::string_view value) { fold_case(value, storage); });
}

KeyEncoder::KeyEncoder(std::vector<size_t> columns, Folding folding, const Spelling& spelling)
    : columns_(std::move(columns)),
      folding_(folding),
      numbers_({{}, spelling.decimal_comma, spelling.thousands, {}}) {}

void KeyEncoder::read_values(Rows& rows, Selection selection) {
  values_.resize(columns_.size() * selection.size());
  for (size_t index = 0; index < columns_.size(); ++index)
    rows.values(columns_[index], selection, values_.data() + index * selection.size());
}

Keys KeyEncoder::encode(Rows& rows, Selection selection) {
  read_values(rows, selection);
  return encode_values(selection.size());
}

Keys KeyEncoder::encode_or_leave_bare(Rows& rows, Selection selection) {
  if (!can_stay_bare(columns_.size(), folding_)) return encode(rows, selection);
  read_values(rows, selection);
  if (folding_.ignores_case) fold_values(values_, folded_);
  return values_;
}

Keys KeyEncoder::encode(std::span<const std::string_view> values, size_t count) {
  values_.assign(values.begin(), values.end());
  return encode_values(count);
}

void KeyEncoder::give_back_room() {
  constexpr size_t usual_room = 512 << 10;
  for (Buffer* buffer : {&folded_, &spelt_, &joined_}) {
    if (buffer->capacity() > usual_room) *buffer = {};
  }
}

Keys KeyEncoder::encode_values(size_t count) {
  if (folding_.ignores_case) fold_values(values_, folded_);
  if (!folding_.numeric) {
    join(count);
    if (count_reserved(joined_.view()) == values_.size()) return keys_;
  }
  spell_out_values();
  join(count);
  return keys_;
}

void KeyEncoder::spell_out_values() {
  arena_.clear();
  Number numbers[Rows::max_size];
  std::span<const Number> parsed;
  rewrite(values_, spelt_, [&](const std::string_view& value) {
    if (!folding_.numeric) return append_escaped(value, spelt_);
    if (parsed.empty()) {
      const size_t left = std::min<size_t>(values_.data() + values_.size() - &value, Rows::max_size);
      size_t count = numbers_.parse({&value, left}, arena_, numbers);
      if (count < left) numbers[count++] = Number::missing();
      parsed = {numbers, count};
    }
    if (parsed.front().is_missing()) {
      spelt_.push_back(text_tag);
      append_escaped(value, spelt_);
    } else {
      encode_number(parsed.front(), spelt_);
    }
    parsed = parsed.subspan(1);
  });
}

void KeyEncoder::join(size_t count) {
  size_t size = values_.size();
  for (const std::string_view value : values_) size += value.size();
  joined_.resize(size);
  keys_.resize(count);
  char* out = joined_.data();
  std::string_view* const keys = keys_.data();
  const std::string_view* const values = values_.data();
  const auto join_rows = [&](auto width) {
    for (size_t row = 0; row < count; ++row) {
      const char* start = out;
      for (size_t column = 0; column < width; ++column) {
        const std::string_view value = values[column * count + row];
        out = copy_padded(out, value.data(), value.size());
        *out++ = '\0';
      }
      keys[row] = {start, out};
    }
  };
  columns_.size() == 1 ? join_rows(std::integral_constant<size_t, 1>()) : join_rows(columns_.size());
}

std::string_view KeyDecoder::take_value(std::string_view& key, Arena& arena) const {
  if (numeric_ && !key.starts_with(text_tag)) {
    const std::string_view value = print(decode_number(key, arena), arena, point_);
    if (!key.starts_with('\0')) throw Malformed{};
    key.remove_prefix(1);
    return value;
  }
  key.remove_prefix(numeric_ ? 1 : 0);
  const size_t first = find_reserved(key);
  const size_t end = first < key.size() && key[first] == '\0' ? first : key.find('\0');
  if (end == key.npos) throw Malformed{};
  const std::string_view text = key.substr(0, end);
  key.remove_prefix(end + 1);
  if (end == first) return text;
  char* const start = arena.allocate(end);
  char* out = start;
  for (size_t at = 0; at < end; ++at) *out++ = text[at] == escape && at + 1 < end ? text[++at] - 1 : text[at];
  return {start, out};
}

std::string_view KeyDecoder::leading_key(std::string_view bytes, Arena& arena) const {
  std::string_view rest = bytes;
  for (size_t column = 0; column < width_; ++column) take_value(rest, arena);
  return bytes.substr(0, bytes.size() - rest.size());
}

}  // namespace fanfold
