#include "expr/values.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/number_printing.h"
#include "base/text.h"
#include "expr/replacer.h"

namespace fanfold::expr {
namespace {

using std::string_view;

template <class To, class From, class Map>
std::unique_ptr<Source<To>> map_each(std::unique_ptr<Source<From>> source, Map map) {
  return make_source<To>([source = std::move(source), map = std::move(map)](
                             Context& context, Selection selection, To* out) mutable {
    const Values<From> values(source, context, selection);
    for (size_t i = 0; i < selection.size(); ++i) out[i] = map(values[i], context.arena);
  });
}

template <Number (*operation)(Number, Number, Arena&)>
void apply(Number* left, const Number* right, size_t count, Arena& arena) {
  for (size_t i = 0; i < count; ++i) left[i] = operation(left[i], right[i], arena);
}

string_view move_to(Arena& arena, Buffer& made) {
  const size_t size = made.size();
  char* place = arena.allocate(size);
  if (size != 0) copy_padded(place, made.data(), size);
  made.clear();
  return {place, size};
}

// convert(text, out) appends, or returns false and so leaves the text as it is. Many texts are converted
// before they are moved, since a read just after a write waits for it.
template <class Convert>
Texts converted_by(Texts texts, Convert convert) {
  return make_source<string_view>([texts = std::move(texts), convert = std::move(convert), made = Buffer()](
                                      Context& context, Selection selection, string_view* out) mutable {
    constexpr size_t unchanged = SIZE_MAX, moved_at_once = 8 << 10;
    texts->get(context, selection, out);
    const Scratch::Array<size_t> ends(context.scratch);
    for (size_t i = 0, end = 0; i < selection.size();) {
      for (; end < selection.size() && made.size() < moved_at_once; ++end)
        ends[end] = convert(out[end], made) ? made.size() : unchanged;
      const char* const all = move_to(context.arena, made).data();
      for (size_t start = 0; i < end; ++i) {
        if (ends[i] != unchanged) out[i] = {all + std::exchange(start, ends[i]), all + ends[i]};
      }
    }
    // An expression may have many of these, so none keeps the room for a long text.
    if (made.capacity() > 8 * moved_at_once) made = {};
  });
}

constexpr int64_t beyond_any_text = int64_t{1} << 40;

std::optional<int64_t> any_whole_number(Number number, Rows& rows, uint32_t row) {
  if (number.is_missing()) return std::nullopt;
  const std::string text = to_string(number);
  if (text.find('.') == text.npos)
    return std::clamp<int64_t>(std::strtoll(text.c_str(), nullptr, 10), -beyond_any_text, beyond_any_text);
  rows.fault(row, fmt::format("substr: {} is not a whole number", excerpt(text)));
  return std::nullopt;
}

// False if the number is missing, or is not whole, which is a fault.
[[gnu::always_inline]] inline bool to_whole(Number number, Rows& rows, uint32_t row, int64_t& whole) {
  whole = std::clamp(number.coefficient(), -beyond_any_text, beyond_any_text);
  if (number.is_small() && number.exponent() == 0) return true;
  const std::optional<int64_t> found = any_whole_number(number, rows, row);
  whole = found.value_or(1);
  return found.has_value();
}

}  // namespace

Texts column_texts(size_t column) {
  return make_source<string_view>([column](Context& context, Selection selection, string_view* out) {
    context.rows.values(column, selection, out);
  });
}

Texts constant_text(std::string text) {
  return make_source<string_view>(
      [text = std::move(text)](Context& context, Selection selection, string_view* out) {
        std::fill_n(out, selection.size(), context.arena.copy(text));
      });
}

Texts file_names() {
  return make_source<string_view>([](Context& context, Selection selection, string_view* out) {
    std::fill_n(out, selection.size(), context.arena.copy(context.rows.filename()));
  });
}

Numbers constant_number(Number number) {
  return make_source<Number>(
      [number](Context&, Selection selection, Number* out) { std::fill_n(out, selection.size(), number); });
}

Numbers as_numbers(Texts texts, TypedValues reader, bool refuse_infinite) {
  return make_source<Number>([texts = std::move(texts), reader = std::move(reader), refuse_infinite](
                                 Context& context, Selection selection, Number* out) {
    reader.numbers(context.rows, Values(texts, context, selection).data(), selection, out);
    if (refuse_infinite) reader.refuse_infinite(context.rows, selection, out);
  });
}

Dates as_dates(Texts texts, TypedValues reader) {
  return make_source<Date>([texts = std::move(texts), reader = std::move(reader)](
                               Context& context, Selection selection, Date* out) {
    reader.dates(context.rows, Values(texts, context, selection).data(), selection, out);
  });
}

Texts as_texts(Numbers numbers, char point) {
  return make_source<string_view>(
      [numbers = std::move(numbers), point](Context& context, Selection selection, string_view* out) {
        print({Values(numbers, context, selection).data(), selection.size()}, context.arena, point, out);
      });
}

Numbers arithmetic(std::vector<Numbers> operands, std::string operators) {
  return make_source<Number>([operands = std::move(operands), operators = std::move(operators)](
                                 Context& context, Selection selection, Number* out) {
    operands[0]->get(context, selection, out);
    for (size_t i = 0; i < operators.size(); ++i) {
      const char sign = operators[i];
      const auto run = sign == '+'   ? apply<add>
                       : sign == '-' ? apply<subtract>
                       : sign == '*' ? apply<multiply>
                                     : apply<divide>;
      run(out, Values(operands[i + 1], context, selection).data(), selection.size(), context.arena);
    }
  });
}

Numbers length(Texts texts) {
  return map_each<Number>(std::move(texts),
                          [](string_view text, Arena&) { return Number(character_count(text)); });
}

Texts converted(Texts texts, void (*convert)(string_view, Buffer&)) {
  return converted_by(std::move(texts), [convert](string_view text, Buffer& out) {
    convert(text, out);
    return true;
  });
}

Texts substring(Texts texts, Numbers from, Numbers count) {
  if (!count) count = constant_number(Number(beyond_any_text));
  return make_source<string_view>(
      [texts = std::move(texts), from = std::move(from), count = std::move(count)](
          Context& context, Selection selection, string_view* out) {
        texts->get(context, selection, out);
        const Values firsts(from, context, selection), counts(count, context, selection);
        for (size_t i = 0; i < selection.size(); ++i) {
          int64_t first = 0, wanted = 0;
          const bool has_first = to_whole(firsts[i], context.rows, selection[i], first);
          const bool has_count = to_whole(counts[i], context.rows, selection[i], wanted);
          // Positions before the first character count, but hold nothing.
          const int64_t before = first - 1;
          const int64_t taken = has_first && has_count ? wanted + std::min<int64_t>(before, 0) : 0;
          out[i].remove_prefix(character_offset(out[i], std::max<int64_t>(before, 0)));
          out[i] = out[i].substr(0, character_offset(out[i], std::max<int64_t>(taken, 0)));
        }
      });
}

Texts replaced(Texts texts, Regex regex, std::string with) {
  return converted_by(std::move(texts),
                      [replacer = FixedReplacer(std::move(regex), std::move(with))](
                          string_view text, Buffer& out) mutable { return replacer.replace(text, out); });
}

Texts replaced(Texts texts, Regex regex, Texts with) {
  return make_source<string_view>(
      [texts = std::move(texts), replacer = Replacer(std::move(regex)), with = std::move(with),
       made = Buffer()](Context& context, Selection selection, string_view* out) mutable {
        texts->get(context, selection, out);
        const Values replacements(with, context, selection);
        std::string escaped;
        for (size_t i = 0; i < selection.size(); ++i) {
          escaped.clear();
          for (const char byte : replacements[i]) escaped.append(byte == '\\' ? 2 : 1, byte);
          if (replacer.replace(out[i], escaped, made)) out[i] = move_to(context.arena, made);
        }
      });
}

}  // namespace fanfold::expr
