#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace fanfold::expr {

struct Token {
  enum class Kind { word, quoted_name, position, number, date, text, regex, symbol, end };

  Kind kind;
  std::string_view source;
  size_t offset;
};

// The last token is the end. Throws a SyntaxError.
std::vector<Token> tokenize(std::string_view expression);

// What a text token stands for. With `keep_groups`, \0 to \9 stay as they are.
std::string unescape(std::string_view expression, const Token& token, bool keep_groups);

[[noreturn]] void throw_syntax_error(std::string_view expression, size_t offset, const std::string& message,
                                     std::string hint = {});

}  // namespace fanfold::expr
