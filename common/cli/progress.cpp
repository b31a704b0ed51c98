#include "cli/progress.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <condition_variable>
#include <cstdio>
#include <mutex>

#include "base/counters.h"
#include "base/error.h"
#include "base/machine.h"
#include "io/signals.h"

namespace fanfold {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

std::string size_text(uint64_t bytes) {
  if (bytes < 1000) return fmt::format("{} B", bytes);
  uint64_t tenths = bytes / 100;
  const char* unit = "kMGTPE";
  for (; tenths >= 10'000; tenths /= 1000) ++unit;
  return fmt::format("{}.{} {}B", tenths / 10, tenths % 10, *unit);
}

std::string time_text(double seconds) {
  const auto whole = std::llround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string progress_line(uint64_t done, std::optional<uint64_t> total, double seconds) {
  const double rate = static_cast<double>(done) / seconds;
  const std::string amounts =
      fmt::format("{}  {}/s", size_text(done), size_text(static_cast<uint64_t>(rate)));
  if (!total || *total == 0) return fmt::format("{}  {} so far", amounts, time_text(seconds));
  constexpr uint64_t width = 24;
  const uint64_t counted = std::min(done, *total);
  const std::string bar(counted * width / *total, '#');
  return fmt::format("[{:.<{}}] {:3}%  {}  {} left", bar, width, counted * 100 / *total, amounts,
                     done == 0 ? "?" : time_text(static_cast<double>(*total - counted) / rate));
}

void show(const std::stop_token& stop, const Input& input, std::chrono::milliseconds delay,
          uint64_t read_before) {
  const Clock::time_point start = Clock::now();
  std::mutex mutex;
  std::condition_variable_any never;
  std::unique_lock lock(mutex);
  const auto sleep = [&](std::chrono::milliseconds time) {
    never.wait_for(lock, stop, time, [] { return false; });
    return !stop.stop_requested();
  };
  if (delay.count() > 0 && !sleep(delay)) return;

  std::optional<uint64_t> total;
  try {
    total = stored_size(input, shares_of(input));
  } catch (const Error&) {
    // The reader reports a missing file, in its turn.
  }
  const auto line = [&] {
    return progress_line(counters.bytes_read - read_before, total, Seconds(Clock::now() - start).count());
  };
  winsize terminal{};
  if (ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal) != 0) {
    // A log gets whole lines, and few of them.
    for (bool running = true; running;) {
      running = sleep(std::chrono::seconds(5));
      std::fputs((line() + '\n').c_str(), stderr);
    }
    return;
  }
  const size_t columns = terminal.ws_col > 0 ? terminal.ws_col - 1 : 79;
  erase_line_on_signal(true);
  do std::fputs(fmt::format("\r{}\x1B[K", line().substr(0, columns)).c_str(), stderr);
  while (sleep(std::chrono::milliseconds(200)));
  std::fputs("\r\x1B[K", stderr);
  erase_line_on_signal(false);
}

}  // namespace

Progress::Progress(const Input& input, uint64_t bytes_counted, std::chrono::milliseconds delay) {
  try {
    thread_ = std::jthread(show, std::cref(input), delay, counters.bytes_read - bytes_counted);
  } catch (const std::system_error&) {
    // The run matters more than its progress.
  }
}

std::string statistics(Clock::duration elapsed) {
  return fmt::format(
      "{} rows read, {} skipped, {} written; {} in, {} out; {:.2f} s; peak memory {}; {} spilled",
      counters.rows_read.load(), counters.rows_skipped.load(), counters.rows_written.load(),
      size_text(counters.bytes_read), size_text(counters.bytes_written), Seconds(elapsed).count(),
      size_text(peak_memory()), size_text(counters.bytes_spilled));
}

}  // namespace fanfold
