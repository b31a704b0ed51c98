#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace fanfold {

// Bad data or failed I/O.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {});
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

// A wrong command line.
class UsageError : public Error {
 public:
  using Error::Error;
};

// A wrong command line, shown with a caret under byte `offset` of `text`.
class SyntaxError : public UsageError {
 public:
  SyntaxError(const std::string& message, std::string text, size_t offset, std::string hint = {});
  const std::string& text() const { return text_; }
  size_t offset() const { return offset_; }

 private:
  std::string text_;
  size_t offset_;
};

// Throws "subject: what `code` means".
[[noreturn]] void throw_system_error(std::string_view subject, int code = errno, std::string hint = {});

// Text from the data, in double quotes and cut to a length that suits a message.
std::string excerpt(std::string_view text);

// Notices do not stop a run. They are kept, from any thread, and printed when it ends.
void add_notice(std::string message);
std::vector<std::string> take_notices();

}  // namespace fanfold
