#pragma once

#include <csv.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What libcsv makes of some text: the reference for the scanner.
namespace fanfold::oracle {

struct Row {
  uint64_t line = 0;
  std::string text;  // without its line end
  std::vector<std::string> spellings;
  std::vector<std::string> values;
};

struct Parsed {
  std::vector<Row> rows;  // blank ones too, up to the first that is malformed
  std::optional<uint64_t> malformed_line;
};

// Lenient, libcsv reads on past `"a"b`; strict, it refuses `12"`. So it is fed a byte at a time, which also
// gives offsets and lines, and is strict exactly in the cells that start with a quote.
class Parser {
 public:
  Parser(char separator, char quote) : separator_(separator), quote_(quote) {
    csv_init(&parser_, CSV_REPALL_NL);
    csv_set_delim(&parser_, separator);
    csv_set_quote(&parser_, quote);
  }
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  ~Parser() { csv_free(&parser_); }

  Parsed parse(std::string_view text) && {
    text_ = text;
    bool malformed = false;
    for (; at_ < text.size() && !malformed; ++at_) {
      const char byte = text[at_];
      if (!cell_begun_ && byte != ' ' && byte != '\t' && byte != separator_) {
        cell_begun_ = true;
        csv_set_opts(&parser_, CSV_REPALL_NL | (byte == quote_ ? CSV_STRICT | CSV_STRICT_FINI : 0));
      }
      line_ += byte == '\r' || (byte == '\n' && !follows_cr());
      malformed = csv_parse(&parser_, &byte, 1, end_cell, end_row, this) != 1;
    }
    if (malformed || csv_fini(&parser_, end_cell, end_row, this) != 0) {
      parsed_.malformed_line = row_.line;
    } else if (row_start_ < text.size()) {
      end_row(0, this);  // libcsv drops a last line of spaces
    }
    return std::move(parsed_);
  }

 private:
  bool follows_cr() const { return at_ > 0 && text_[at_ - 1] == '\r'; }

  static void end_cell(void* value, size_t size, void* parser) {
    Parser& self = *static_cast<Parser*>(parser);
    self.row_.values.emplace_back(std::string_view(static_cast<char*>(value), size));
    self.row_.spellings.emplace_back(self.text_.substr(self.cell_start_, self.at_ - self.cell_start_));
    self.cell_start_ = self.at_ + 1;
    self.cell_begun_ = false;
  }

  static void end_row(int line_end, void* parser) {
    Parser& self = *static_cast<Parser*>(parser);
    if (self.row_.values.empty()) end_cell(nullptr, 0, parser);
    self.row_.text = self.text_.substr(self.row_start_, self.at_ - self.row_start_);
    if (line_end != '\n' || !self.follows_cr()) self.parsed_.rows.push_back(std::move(self.row_));
    self.row_ = {self.line_, {}, {}, {}};
    self.row_start_ = self.at_ + 1;
  }

  csv_parser parser_{};
  char separator_;
  char quote_;
  std::string_view text_;
  size_t at_ = 0;
  size_t cell_start_ = 0;
  size_t row_start_ = 0;
  bool cell_begun_ = false;
  uint64_t line_ = 1;
  Row row_{1, {}, {}, {}};
  Parsed parsed_;
};

inline Parsed parse(std::string_view text, char separator = ',', char quote = '"') {
  return Parser(separator, quote).parse(text);
}

}  // namespace fanfold::oracle
