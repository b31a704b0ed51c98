#include "base/date.h"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <ctime>
#include <random>

namespace fanfold {
namespace {

std::optional<Date> read(const std::string& text, const std::string& format = {}) {
  Date date;
  if (!DateParser({{}, false, {}, format}).parse(text, date)) return {};
  return date;
}

TEST_CASE("dates agree with timegm, and impossible ones are refused") {
  std::mt19937 random(1);
  for (int round = 0; round < 10000; ++round) {
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const int year = round % 4 == 0 ? below(100) * 100 : below(10000), month = 1 + below(12),
              day = round % 2 == 0 ? 28 + below(4) : 1 + below(31);
    const int hour = below(24), minute = below(60), second = below(60);
    std::tm time{second, minute, hour, day, month - 1, year - 1900, 0, 0, 0, 0, nullptr};
    const int64_t seconds = timegm(&time);
    const auto check = [&](const char* layout, int64_t shift, uint64_t attoseconds = 0,
                           const char* format = "") {
      const std::string text = fmt::format(fmt::runtime(layout), year, month, day, hour, minute, second);
      INFO(text);
      REQUIRE(read(text, format) ==
              (time.tm_mday == day ? std::optional(Date{seconds + shift, attoseconds}) : std::nullopt));
    };
    check("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}", 0);
    check("{:04}/{:02}/{:02} {}:{:02}", -second);
    check("{:04}{:02}{:02}", -(hour * 3600 + minute * 60 + second));
    check("{:04}{:02}{:02}T{:02}{:02}{:02}Z", 0);
    check("{:04}-{:02}-{:02} {:02}:{:02}:{:02}.25+05:30", -19800, 250'000'000'000'000'000);
    check("{:04}-{:02}-{:02} {:02}:{:02}:{:02} -0800", 28800);
    if (year < 1000) continue;
    check("{2:02}.{1:02}.{0} {3:02}:{4:02}:{5:02}", 0, 0, "%d.%m.%Y %H:%M:%S");
    check("{1}/{2}/{0} {3}:{4}:{5}.5 +0100", -3600, 500'000'000'000'000'000, "%m/%d/%Y %T.%f %z");
  }
}

TEST_CASE("what is nearly a date is refused") {
  for (const char* text :
       {"2024-01", "2024-1-31", "2024-01/31", "2024-00-10", "2024-01-00", "2024-01-31T", "2024-01-31T24:00",
        "2024-01-31T10:60", "2024-01-31T10:00:00.", "2024-01-31T10:00+1", "2024-01-31T10:00 EST",
        "2024-01-31x", "31/01/2024", "202401311", "2024-01-31T10:00:00.0000000000000000001"}) {
    CHECK_MESSAGE(!read(text), std::string(text));
  }
  CHECK(!read("31/01/24", "%d/%m/%Y"));
  CHECK(!read("31/01/2024 10:00", "%d/%m/%Y"));
  CHECK(!read("2023-366", "%Y-%j"));
  CHECK(!read("2024-01-31", "%Y-%d-%m"));
  CHECK(!read("20240131", "%d%m%Y"));
  CHECK(read("2024-01-31", "%d/%m/%Y") == read("31 Jan 2024", "%d %b %Y").value());
  CHECK(read("n/a").value().is_missing());
}

TEST_CASE("a period is as long as its last field") {
  const auto ends_at = [](const char* literal, const char* end, const char* format = "") {
    return DateParser({{}, false, {}, format}).period(literal).value().end == read(end).value();
  };
  CHECK(ends_at("2024-02-29", "2024-03-01"));
  CHECK(ends_at("2024-02-29T08:30", "2024-02-29T08:31"));
  CHECK(ends_at("2024-02-29T08:30:00.12", "2024-02-29T08:30:00.13"));
  CHECK(ends_at("29/02/2024", "2024-03-01", "%d/%m/%Y"));
  CHECK(ends_at("Dec 2024", "2025-01-01", "%b %Y"));
  CHECK(read("2016-12-31T23:59:59.9").value() < read("2016-12-31T23:59:60").value());
  CHECK(read("2016-12-31T23:59:60.9").value() < read("2017-01-01").value());
}

}  // namespace
}  // namespace fanfold
