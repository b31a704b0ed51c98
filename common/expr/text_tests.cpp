#include "expr/text_tests.h"

namespace fanfold::expr {
namespace {

using std::string_view;

// The part's size and first word settle most cells, and all of them if it is short.
template <Place place>
Test has_text_at(Texts texts, const std::string& part) {
  uint64_t word = 0, mask = 0;
  std::memset(&mask, 0xFF, part.copy(reinterpret_cast<char*>(&word), sizeof word));
  const auto may_have = [word, mask, size = part.size()](string_view text) {
    const char* start = text.data() + (place == Place::end ? text.size() - std::min(size, text.size()) : 0);
    const bool fits = place == Place::whole ? text.size() == size : text.size() >= size;
    return fits & ((load<uint64_t>(start) & mask) == word);
  };
  if (part.size() <= sizeof word) return test_each(std::move(texts), may_have);
  return test_each(std::move(texts), [may_have, part](string_view text) {
    return may_have(text) && (place == Place::end ? text.ends_with(part) : text.starts_with(part));
  });
}

}  // namespace

Test has_text(Texts texts, Place place, const std::string& part) {
  if (place == Place::whole) return has_text_at<Place::whole>(std::move(texts), part);
  if (place == Place::start) return has_text_at<Place::start>(std::move(texts), part);
  if (place == Place::end) return has_text_at<Place::end>(std::move(texts), part);
  return test_each(std::move(texts),
                   [needle = Needle(part)](string_view text) { return needle.is_in(text); });
}

Test has_text(Texts texts, Place place, Texts parts) {
  return test_pairs(std::move(texts), std::move(parts), [place](string_view text, string_view part) {
    if (place == Place::anywhere) return text.find(part) != text.npos;
    return place == Place::start ? text.starts_with(part)
           : place == Place::end ? text.ends_with(part)
                                 : text == part;
  });
}

Test matches(Texts texts, Regex regex) {
  if (const auto plain = as_plain(regex)) return has_text(std::move(texts), plain->place, plain->text);
  return make_test([texts = std::move(texts), matcher = Matcher(std::move(regex))](
                       Context& context, Selection selection, uint32_t* out) mutable {
    const Values<string_view> cells(texts, context, selection);
    const Scratch::Array<bool> found(context.scratch);
    matcher.search({cells.data(), selection.size()}, found.data());
    return keep(selection, out, [&](size_t i) { return found[i]; });
  });
}

Test is_missing(Texts texts, Spelling spelling) {
  const bool usual = spelling.missing.empty();
  return test_each(std::move(texts), [usual, spelling = std::move(spelling)](string_view text) {
    const bool may_be_word = !usual | ((*text.data() | 0x20) == 'n');
    return may_be_word ? spelling.means_missing(text) : text.empty();
  });
}

}  // namespace fanfold::expr
