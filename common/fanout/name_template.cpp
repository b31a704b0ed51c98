#include "fanout/name_template.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "base/error.h"
#include "base/hash.h"
#include "base/text.h"
#include "base/utf8.h"
#include "io/output.h"

namespace fanfold {
namespace {

constexpr size_t longest_name = 255;
constexpr size_t longest_kept_ending = 100;

// The name of one file or folder. Only its start is held, as a key may have megabytes.
class Name {
 public:
  void add_text(std::string_view text) {
    if (!hash_ && start_.size() + text.size() <= longest_name) {
      start_ += text;
      return;
    }
    if (!hash_) {
      XXH3_64bits_reset(&hash_.emplace());
      XXH3_64bits_update(&*hash_, start_.data(), start_.size());
      start_ += text.substr(0, longest_name);
    }
    XXH3_64bits_update(&*hash_, text.data(), text.size());
  }

  void add_value(std::string_view value) {
    if (value.empty()) return add_text("%empty");
    size_t plain = value[0] == '.' || value[0] == '-' ? 0 : plain_length(value);
    for (; plain < value.size(); plain = plain_length(value)) {
      constexpr std::string_view digits = "0123456789ABCDEF";
      const auto byte = static_cast<uint8_t>(value[plain]);
      const char escape[] = {'%', digits[byte >> 4], digits[byte & 15]};
      add_text(value.substr(0, plain));
      add_text({escape, sizeof escape});
      value.remove_prefix(plain + 1);
    }
    add_text(value);
  }

  // A name that is cut keeps its ending, so that `*.csv` still finds it.
  std::string finish(std::string_view ending) {
    add_text(ending);
    if (!hash_) return std::move(start_);
    const std::string tail = fmt::format("~{:016x}{}", XXH3_64bits_digest(&*hash_),
                                         ending.size() <= longest_kept_ending ? ending : "");
    size_t size = longest_name - tail.size();
    while (size > 0 && continues_character(start_[size])) --size;
    if (const size_t escape = start_.rfind('%', size); escape != start_.npos && escape + 3 > size)
      size = escape;
    return start_.substr(0, size) + tail;
  }

 private:
  static size_t plain_length(std::string_view value) {
    size_t size = 0;
    while (size < value.size()) {
      const char byte = value[size];
      const bool is_plain =
          is_ascii_letter(byte) || is_digit(byte) || byte == '_' || byte == '-' || byte == '.';
      const size_t length = (byte & 0x80) != 0 ? utf8_length(value.substr(size)) : is_plain;
      if (length == 0) break;
      size += length;
    }
    return size;
  }

  std::string start_;
  std::optional<XXH3_state_t> hash_;
};

}  // namespace

NameTemplate::NameTemplate(std::string_view text, bool for_buckets) {
  for (size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find('/', start), text.size());
    const std::string_view level = text.substr(start, end - start);
    if (level.empty() || level == "." || level == "..")
      throw UsageError(fmt::format("--name takes a path inside the folder, not {}", excerpt(text)));
    levels_.push_back(parse_level(level, for_buckets));
  }
  if (std::ranges::all_of(levels_, [](const Level& level) { return level.places.empty(); })) {
    throw UsageError(fmt::format("--name {} has no {}, so all rows would share a file", excerpt(text),
                                 for_buckets ? "%b" : "%k"));
  }
  if (has_compressed_name(text)) {
    throw UsageError(fmt::format("--name {}: the files are not compressed", excerpt(text)),
                     "leave the ending out, and compress copies of them");
  }
}

NameTemplate::Level NameTemplate::parse_level(std::string_view text, bool for_buckets) {
  Level level;
  for (size_t sign = text.find('%'); sign != text.npos; sign = text.find('%')) {
    level.ending += text.substr(0, sign);
    text.remove_prefix(sign);
    size_t column = whole_key;
    const char* digits_end = std::from_chars(text.data() + 1, text.data() + text.size(), column).ptr;
    const std::string_view mark = text.substr(0, std::max<size_t>(digits_end - text.data(), 2));
    text.remove_prefix(mark.size());
    if (mark == "%%") {
      level.ending += '%';
    } else if (for_buckets ? mark == "%b" : mark == "%k" || column > 0) {
      level.places.push_back({std::exchange(level.ending, {}), column});
      last_column_ = std::max(last_column_, column);
    } else {
      throw UsageError(fmt::format("--name: {} has no meaning {} --buckets", excerpt(mark),
                                   for_buckets ? "with" : "without"),
                       for_buckets ? "%b is the bucket's number, and %% is a percent sign"
                                   : "%k is the key, %1 and %2 are its columns, and %% is a percent sign");
    }
  }
  level.ending += text;
  return level;
}

std::string NameTemplate::fill(std::span<const std::string_view> values) const {
  std::string path;
  for (const Level& level : levels_) {
    Name name;
    for (const Place& place : level.places) {
      name.add_text(place.text_before);
      const auto chosen = place.column == whole_key ? values : values.subspan(place.column - 1, 1);
      for (const std::string_view& value : chosen) {
        if (&value != chosen.data()) name.add_text("+");
        name.add_value(value);
      }
    }
    if (!path.empty()) path += '/';
    path += name.finish(level.ending);
  }
  return path;
}

}  // namespace fanfold
