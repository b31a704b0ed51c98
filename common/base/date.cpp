#include "base/date.h"

#include <ctime>

#include "base/number.h"
#include "base/text.h"

namespace fanfold {
namespace {

constexpr int fraction_digits = 18;
constexpr uint64_t one_second = powers_of_ten<uint64_t>[fraction_digits];

// What is not a number of the right width is -1.
struct Fields {
  int year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0;
  uint64_t attoseconds = 0;
  int64_t zone_seconds = 0;
};

[[gnu::always_inline]] inline bool to_date(const Fields& f, Date& out) {
  static constexpr std::array<int, 13> days_before{0,   31,  59,  90,  120, 151, 181,
                                                   212, 243, 273, 304, 334, 365};
  const auto within = [](int value, unsigned count) { return static_cast<unsigned>(value) < count; };
  if (!within(f.year, 10000) || !within(f.month - 1, 12)) return false;
  if (!within(f.hour, 24) || !within(f.minute, 60) || !within(f.second, 61)) return false;
  if (!within(f.day - 1, days_before[f.month] - days_before[f.month - 1])) {
    const bool leap_year = f.year % 4 == 0 && (f.year % 100 != 0 || f.year % 400 == 0);
    if (f.month != 2 || f.day != 29 || !leap_year) return false;
  }
  const auto leap_days_to = [](unsigned year) {
    return static_cast<int>(year / 4 - year / 100 + year / 400);
  };
  // 400 years on, the calendar is the same, and no year is below zero.
  const int leap_days = leap_days_to(f.year + 400 - (f.month <= 2)) - leap_days_to(1969 + 400);
  const int64_t days = (f.year - 1970) * 365 + leap_days + days_before[f.month - 1] + f.day - 1;
  const bool leap_second = f.second == 60;
  out = {days * 86400 + f.hour * 3600 + f.minute * 60 + f.second - leap_second - f.zone_seconds,
         f.attoseconds + (leap_second ? one_second : 0)};
  return true;
}

template <int count>
int digits_at(const char* at) {
  int value = 0;
  bool valid = true;
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i) {
    valid &= is_digit(at[i]);
    value = value * 10 + (at[i] - '0');
  }
  return valid ? value : -1;
}

class Cursor {
 public:
  explicit Cursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  size_t left() const { return rest_.size(); }
  bool at_digit(size_t ahead = 0) const { return ahead < rest_.size() && is_digit(rest_[ahead]); }
  bool take(std::string_view expected) {
    if (!rest_.starts_with(expected)) return false;
    rest_.remove_prefix(expected.size());
    return true;
  }
  template <int count>
  int number() {
    if (rest_.size() < count) return -1;
    rest_.remove_prefix(count);
    return digits_at<count>(rest_.data() - count);
  }
  // Returns the worth of the last digit, or 0 if there is none or the fraction is too fine to keep.
  uint64_t fraction(uint64_t& attoseconds) {
    int count = 0;
    for (; at_digit() && count < fraction_digits; ++count) attoseconds = attoseconds * 10 + number<1>();
    while (take("0")) continue;
    const uint64_t unit = powers_of_ten<uint64_t>[fraction_digits - count];
    attoseconds *= unit;
    return count == 0 || at_digit() ? 0 : unit;
  }

 private:
  std::string_view rest_;
};

[[gnu::always_inline]] inline bool take_zone(Cursor& cursor, int64_t& seconds) {
  cursor.take(" ");
  if (cursor.take("Z") || cursor.take("z") || cursor.take("UTC") || cursor.take("GMT")) return true;
  const bool west = cursor.take("-");
  if (!west && !cursor.take("+")) return false;
  const int hours = cursor.number<2>();
  const int minutes = cursor.take(":") || !cursor.done() ? cursor.number<2>() : 0;
  seconds = (west ? -60 : 60) * (hours * 60 + minutes);
  return hours >= 0 && hours < 24 && minutes >= 0 && minutes < 60;
}

// `span` is the length of the period: whole seconds, or else attoseconds.
[[gnu::always_inline]] inline bool take_time(Cursor& cursor, Fields& f, Date& span) {
  if (!cursor.take("T") && !cursor.take(" ") && !cursor.take("t")) return false;
  const bool short_hour = !cursor.at_digit(1);
  f.hour = short_hour ? cursor.number<1>() : cursor.number<2>();
  span = {3600, 0};
  const bool colons = cursor.take(":");
  if (short_hour && !colons) return false;
  if (colons || cursor.at_digit()) {
    f.minute = cursor.number<2>();
    span = {60, 0};
    if (colons ? cursor.take(":") : cursor.at_digit()) {
      f.second = cursor.number<2>();
      span = {0, cursor.take(".") || cursor.take(",") ? cursor.fraction(f.attoseconds) : one_second};
      if (span.attoseconds == 0) return false;
    }
  }
  return cursor.done() || (take_zone(cursor, f.zone_seconds) && cursor.done());
}

[[gnu::noinline]] bool parse_with_time(Fields fields, std::string_view time, Date& out, Date& span) {
  Cursor cursor(time);
  return take_time(cursor, fields, span) && to_date(fields, out);
}

[[gnu::always_inline]] inline bool parse_iso(std::string_view text, Date& out, Date& span) {
  if (text.size() < 8) return false;
  const bool separated = text[4] == '-' || text[4] == '/';
  if (separated && (text.size() < 10 || text[7] != text[4])) return false;
  auto digits = load<uint64_t>(text.data());
  if (separated) {
    digits =
        (digits & 0xFFFFFFFF) | (digits >> 8 & 0xFFFF00000000) | uint64_t{load<uint16_t>(&text[8])} << 48;
  }
  digits ^= each_byte * '0';
  if ((((digits + each_byte * 0x76) | digits) & each_byte * 0x80) != 0) return false;
  const uint64_t pairs = digits * 10 + (digits >> 8);
  const auto pair = [pairs](int index) { return static_cast<int>(pairs >> 16 * index & 0xFF); };
  const int year = pair(0) * 100 + pair(1);
  text.remove_prefix(8 + 2 * separated);
  if (!text.empty()) return parse_with_time({year, pair(2), pair(3)}, text, out, span);
  span = {86400, 0};
  return to_date({year, pair(2), pair(3)}, out);
}

}  // namespace

std::optional<Period> parse_period(std::string_view text) {
  Date first, span;
  if (!parse_iso(text, first, span)) return std::nullopt;
  return Period{first, {first.seconds + span.seconds, first.attoseconds + span.attoseconds}};
}

DateParser::DateParser(Spelling spelling) : spelling_(std::move(spelling)) {
  const std::string_view format = spelling_.date_format;
  day_follows_year_ = format.starts_with("%Y") && format.find_first_of("de") < format.find('m');
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%' && !is_digit(format[at])) {
      picture_ += format[at];
      continue;
    }
    const size_t field =
        format[at] == '%' && ++at < format.size() ? std::string_view("YmdHMS").find(format[at]) : format.npos;
    if (field == format.npos) {
      picture_.clear();
      return;
    }
    places_[field] = static_cast<int>(picture_.size());
    picture_.append(field == 0 ? 4 : 2, '0');
  }
}

size_t DateParser::parse(std::span<const std::string_view> cells, Date* out) const {
  const bool is_usual = spelling_.missing.empty() && spelling_.date_format.empty();
  for (size_t i = 0; i < cells.size(); ++i) {
    if (Date span; !(is_usual && parse_iso(cells[i], out[i], span)) && !parse(cells[i], out[i])) return i;
  }
  return cells.size();
}

bool DateParser::parse(std::string_view cell, Date& out) const {
  if ((!spelling_.missing.empty() || cell.size() <= 4) && spelling_.means_missing(cell)) {
    out = Date::missing();
    return true;
  }
  if (!spelling_.date_format.empty()) {
    if (parse_by_picture(cell, out) || parse_by_strptime(cell, out)) return true;
    // The usual form still holds, where it cannot be a bad date of this format.
    if (day_follows_year_ || cell.size() < 10 || is_digit(cell[4])) return false;
  }
  Date span;
  return parse_iso(cell, out, span);
}

std::optional<Period> DateParser::period(std::string_view text) const {
  const std::string_view format = spelling_.date_format;
  Date first;
  if (format.empty() || !parse_by_strptime(text, first)) return parse_period(text);
  const auto has = [format](std::string_view fields) {
    for (size_t at = format.find('%'); at != format.npos; at = format.find('%', at + 1)) {
      at = format.find_first_not_of(date_field_flags, at + 1);
      if (fields.find(format.at(at)) != fields.npos) return true;
    }
    return false;
  };
  if (has("f")) return Period{first, {first.seconds, first.attoseconds + 1}};
  if (has("SsTXcr")) return Period{first, {first.seconds, first.attoseconds + one_second}};
  const int64_t span = has("MR") ? 60 : has("HIkl") ? 3600 : has("deDFjxUW") ? 86400 : 0;
  if (span != 0) return Period{first, {first.seconds + span, 0}};
  const std::time_t start = first.seconds;
  std::tm time{};
  gmtime_r(&start, &time);
  ++(has("mbBh") ? time.tm_mon : time.tm_year);
  return Period{first, {timegm(&time), 0}};
}

bool DateParser::parse_by_picture(std::string_view cell, Date& out) const {
  if (cell.size() != picture_.size() || places_[0] < 0) return false;
  for (size_t at = 0; at < cell.size(); ++at) {
    if (picture_[at] != '0' && picture_[at] != cell[at]) return false;
  }
  const auto two_digits = [&](int field, int absent) {
    return places_[field] < 0 ? absent : digits_at<2>(&cell[places_[field]]);
  };
  return to_date({digits_at<4>(&cell[places_[0]]), two_digits(1, 1), two_digits(2, 1), two_digits(3, 0),
                  two_digits(4, 0), two_digits(5, 0)},
                 out);
}

// No tool calls setlocale, so the names of months are English.
bool DateParser::parse_by_strptime(std::string_view cell, Date& out) const {
  std::string text(cell), format = spelling_.date_format;
  uint64_t attoseconds = 0;
  std::tm time{};
  if (const size_t at = format.find("%f"); at != format.npos) {
    const char* fraction = strptime(text.c_str(), format.substr(0, at).c_str(), &time);
    if (fraction == nullptr) return false;
    const size_t start = fraction - text.data();
    Cursor cursor(cell.substr(start));
    if (cursor.fraction(attoseconds) == 0) return false;
    text.erase(start, cell.size() - start - cursor.left());
    format.erase(at, 2);
  }
  time = {};
  time.tm_mday = 1;
  if (strptime(text.c_str(), format.c_str(), &time) != text.data() + text.size()) return false;
  const int year = time.tm_year + 1900;
  if (year < 1000) return false;  // %Y would take 24 for the year 24
  // %s gives local time, and the offset that undoes it.
  return to_date({year, time.tm_mon + 1, time.tm_mday, time.tm_hour, time.tm_min, time.tm_sec, attoseconds,
                  time.tm_gmtoff},
                 out);
}

}  // namespace fanfold
