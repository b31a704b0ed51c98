#include "base/error.h"

#include <fmt/core.h>

#include <mutex>
#include <system_error>
#include <utility>

#include "base/utf8.h"

namespace fanfold {
namespace {

std::mutex notices_mutex;
std::vector<std::string> notices;

}  // namespace

Error::Error(const std::string& message, std::string hint)
    // what() ends at a NUL, so one from the data is spelt out.
    : std::runtime_error([&] {
        std::string text;
        for (const char byte : message) text += byte == '\0' ? std::string("\\x00") : std::string(1, byte);
        return text;
      }()),
      hint_(std::move(hint)) {}

SyntaxError::SyntaxError(const std::string& message, std::string text, size_t offset, std::string hint)
    : UsageError(message, std::move(hint)), text_(std::move(text)), offset_(offset) {}

void throw_system_error(std::string_view subject, int code, std::string hint) {
  throw Error(fmt::format("{}: {}", subject, std::generic_category().message(code)), std::move(hint));
}

std::string excerpt(std::string_view text) {
  size_t length = 60;
  if (text.size() <= length) return fmt::format("\"{}\"", text);
  while (length > 56 && continues_character(text[length])) --length;
  return fmt::format("\"{}...\"", text.substr(0, length));
}

void add_notice(std::string message) {
  const std::lock_guard lock(notices_mutex);
  notices.push_back(std::move(message));
}

std::vector<std::string> take_notices() {
  const std::lock_guard lock(notices_mutex);
  return std::exchange(notices, {});
}

}  // namespace fanfold
