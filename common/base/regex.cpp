#include "base/regex.h"

#include <fmt/core.h>
#include <re2/filtered_re2.h>
#include <re2/re2.h>

#include <algorithm>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "base/utf8.h"

namespace fanfold {
namespace {

// RE2 matches no invalid byte, so each stands in as a surrogate from U+DC80, which valid text never holds.
std::string with_stand_ins(std::string_view text) {
  std::string result;
  while (true) {
    const size_t valid = valid_utf8_prefix(text);
    result += text.substr(0, valid);
    if (valid == text.size()) return result;
    const auto byte = static_cast<uint8_t>(text[valid]);
    result += {'\xED', static_cast<char>(0xB0 | byte >> 6), static_cast<char>(0x80 | (byte & 0x3F))};
    text.remove_prefix(valid + 1);
  }
}

void append_without_stand_ins(std::string_view text, Buffer& out) {
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\xED' && at + 2 < text.size() && (text[at + 1] & 0xFE) == 0xB2) {
      out.push_back(static_cast<char>((text[at + 1] & 3) << 6 | (text[at + 2] & 0x3F)));
      at += 2;
    } else {
      out.push_back(text[at]);
    }
  }
}

}  // namespace

Regex::Regex(std::string_view pattern, bool ignore_case, size_t memory, bool by_lines)
    : pattern_(pattern),
      ignore_case_(ignore_case),
      by_lines_(by_lines),
      memory_(std::clamp<size_t>(memory, 64 << 10, most_memory)) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_case_sensitive(!ignore_case);
  options.set_never_nl(by_lines);
  for (;; memory_ = std::min(4 * memory_, most_memory)) {
    options.set_max_mem(static_cast<int64_t>(memory_));
    compiled_ = std::make_unique<RE2>((by_lines ? "(?m)" : "") + with_stand_ins(pattern), options);
    if (compiled_->error_code() != RE2::ErrorPatternTooLarge || memory_ == most_memory) break;
  }
  if (!compiled_->ok()) {
    throw UsageError(fmt::format("bad regular expression {}: {}", excerpt(pattern), compiled_->error()));
  }
}

Regex::Regex(Regex&&) noexcept = default;
Regex& Regex::operator=(Regex&&) noexcept = default;
Regex::~Regex() = default;

bool Regex::search(std::string_view text) const {
  const auto matches = [this](std::string_view valid) {
    return compiled_->Match(valid, 0, valid.size(), RE2::UNANCHORED, nullptr, 0);
  };
  return is_valid_utf8(text) ? matches(text) : matches(with_stand_ins(text));
}

std::optional<Regex> Regex::for_lines() const {
  constexpr int largest_program = 300;
  // These find the text's ends or match any byte, and (?-m) gives ^ and $ their meaning back.
  static const RE2 sees_beyond_line(R"(\\[AzC]|\(\?[a-zA-Z]*-)");
  if (compiled_->ProgramSize() > largest_program ||
      RE2::PartialMatch(compiled_->pattern(), sees_beyond_line)) {
    return std::nullopt;
  }
  return Regex(pattern_, ignore_case_, memory_ / 4, true);
}

size_t Regex::find(std::string_view valid, size_t from) const {
  re2::StringPiece match;
  return compiled_->Match(valid, from, valid.size(), RE2::UNANCHORED, &match, 1) ? match.data() - valid.data()
                                                                                 : valid.npos;
}

void Regex::replace_all(std::string_view text, std::string_view with, Buffer& out) const {
  if (is_valid_utf8(text))
    return replace_in_pieces(text, with, [&](std::string_view piece) { out.append(piece); });
  std::string result;
  replace_in_pieces(with_stand_ins(text), with_stand_ins(with),
                    [&](std::string_view piece) { result += piece; });
  append_without_stand_ins(result, out);
}

void Regex::replace_in_pieces(std::string_view valid, std::string_view with,
                              const std::function<void(std::string_view)>& take) const {
  re2::StringPiece groups[10];
  const int wanted = 1 + RE2::MaxSubmatch(with);
  const auto take_any = [&](std::string_view piece) {
    if (!piece.empty()) take(piece);
  };
  std::optional<size_t> last_end;
  for (size_t from = 0; compiled_->Match(valid, from, valid.size(), RE2::UNANCHORED, groups, wanted);) {
    const size_t start = groups[0].data() - valid.data(), end = start + groups[0].size();
    // An empty match does not count just after another, nor within a character, where \B finds one.
    if (last_end == end || (start == end && end < valid.size() && continues_character(valid[end]))) {
      if (end == valid.size()) break;
      for (from = end + 1; from < valid.size() && continues_character(valid[from]);) ++from;
      continue;
    }
    take_any(valid.substr(0, start).substr(last_end.value_or(0)));
    std::string_view rest = with;
    for (size_t escape = 0; (escape = rest.find('\\')) != rest.npos; rest.remove_prefix(escape + 2)) {
      const char next = rest[escape + 1];
      take_any(rest.substr(0, escape + (next == '\\')));
      if (next != '\\') take_any({groups[next - '0'].data(), groups[next - '0'].size()});
    }
    take_any(rest);
    last_end = from = end;
    if (end == valid.size()) break;
  }
  take_any(valid.substr(last_end.value_or(0)));
}

bool Regex::matches_only_ascii() const {
  std::string least, greatest;
  return compiled_->PossibleMatchRange(&least, &greatest, 4) && is_ascii(greatest);
}

void Regex::check_replacement(std::string_view with) const {
  std::string ignored;
  if (compiled_->CheckRewriteString(with, &ignored)) return;
  throw UsageError(
      fmt::format("in a replacement, a backslash comes before another, or before a group's "
                  "number, here {} at most",
                  compiled_->NumberOfCapturingGroups()));
}

std::vector<std::string> Regex::required_literals() const {
  constexpr size_t most_literals = 8;
  constexpr size_t most_atoms = 256;
  re2::FilteredRE2 filter(1);
  int id = 0;
  if (filter.Add(compiled_->pattern(), compiled_->options(), &id) != RE2::NoError) return {};
  std::vector<std::string> atoms;
  filter.Compile(&atoms);
  if (atoms.size() > most_atoms) return {};

  std::vector<int> present;
  const auto may_match = [&] {
    std::vector<int> candidates;
    filter.AllPotentials(present, &candidates);
    return !candidates.empty();
  };
  if (may_match()) return {};

  // Atoms are granted, the short and common first, as long as a match still needs one of the others.
  std::vector<int> order(atoms.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int atom) { return atoms[atom].size(); });
  std::vector<std::string> required;
  for (const int atom : order) {
    present.push_back(atom);
    if (!may_match()) continue;
    present.pop_back();
    required.push_back(atoms[atom]);
  }
  if (required.size() > most_literals) return {};
  return required;
}

}  // namespace fanfold
