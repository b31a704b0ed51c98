#pragma once

#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

// Each target takes any bytes. It returns where they are handled rightly, which includes refusing them.
namespace fanfold::fuzz {

void scanner(std::string_view bytes);
void table(std::string_view bytes);
void expression(std::string_view bytes);
void columns(std::string_view bytes);
void number(std::string_view bytes);
void date(std::string_view bytes);
void state(std::string_view bytes);
void name_template(std::string_view bytes);
void manifest(std::string_view bytes);

// Not an Error, so that nothing takes it for a refusal.
inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

// An input's first lines stand for words of a command line, which hold no NUL.
inline std::string take_line(std::string_view& bytes) {
  const std::string_view line = bytes.substr(0, bytes.find('\n'));
  bytes.remove_prefix(std::min(line.size() + 1, bytes.size()));
  return std::string(line.substr(0, line.find('\0')));
}

}  // namespace fanfold::fuzz
