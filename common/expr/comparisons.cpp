#include "expr/comparisons.h"

#include <array>

#include "expr/logic.h"
#include "expr/text_tests.h"

namespace fanfold::expr {
namespace {

using std::string_view;

bool holds(Relation relation, Number a, Number b) {
  return a.is_missing() || b.is_missing() ? relation.holds_if_missing() : relation.holds(compare(a, b));
}

template <class T>
int order_of(const T& a, const T& b) {
  const auto order = a <=> b;
  return std::is_gt(order) - std::is_lt(order);
}

// The coefficients that pass a comparison, among numbers with one exponent.
struct Range {
  int64_t least, most;
};

Range passing_range(Relation relation, Decimal128 literal, int32_t exponent) {
  constexpr Int128 beyond = Int128{1} << 64;
  Int128 floor = literal.coefficient, ceiling = 0;
  if (literal.exponent >= exponent) {
    if (!scale_up(floor, literal.exponent - exponent)) floor = floor < 0 ? -beyond : beyond;
    ceiling = floor = std::clamp(floor, -beyond, beyond);
  } else {
    const Int128 unit = powers_of_ten<Int128>[std::min(exponent - literal.exponent, 38)];
    const Int128 remainder = floor % unit;
    ceiling = floor / unit + (remainder > 0);
    floor = floor / unit - (remainder < 0);
  }
  const Int128 least = relation.holds(-1) ? INT64_MIN : relation.holds(0) ? ceiling : floor + 1;
  const Int128 most = relation.holds(1) ? INT64_MAX : relation.holds(0) ? floor : ceiling - 1;
  if (least > INT64_MAX || most < INT64_MIN) return {1, 0};
  return {static_cast<int64_t>(std::max<Int128>(least, INT64_MIN)),
          static_cast<int64_t>(std::min<Int128>(most, INT64_MAX))};
}

// One side of a comparison of two cells.
class Side {
 public:
  Side(const Untyped& source, Context& context, Selection selection)
      : reader(source.reader),
        cells(source.texts, context, selection),
        numbers(context.scratch),
        is_number(context.scratch) {
    const Spelling& spelling = reader.number_parser().spelling();
    usual_spelling_ = spelling.missing.empty() && spelling.date_format.empty();
    std::fill_n(is_number.data(), selection.size(), true);
    for (size_t i = 0; i < selection.size(); ++i) {
      if (!is_word(i) && !has_date_dashes(i)) {
        i += reader.number_parser().parse({&cells[i], selection.size() - i}, context.arena, &numbers[i]);
      }
      if (i < selection.size()) is_number[i] = false;
    }
  }

  // By its first letter, which spares two parsers their refusals. NA and inf start with the letters left out.
  bool is_word(size_t i) const {
    const auto first = static_cast<uint8_t>(*cells[i].data() | 0x20);
    return usual_spelling_ & !cells[i].empty() & (first >= 'a') & (first != 'n') & (first != 'i');
  }
  // Present, not missing.
  bool has_number(size_t i) const { return is_number[i] && !numbers[i].is_missing(); }

  const TypedValues& reader;
  Values<string_view> cells;
  Scratch::Array<Number> numbers;
  Scratch::Array<bool> is_number;  // or missing

 private:
  bool has_date_dashes(size_t i) const {
    return usual_spelling_ && cells[i].size() >= 10 && cells[i][4] == '-' && cells[i][7] == '-';
  }

  bool usual_spelling_;
};

bool holds_for_cells(Relation relation, const Side& a, const Side& b, size_t i, Rows& rows, uint32_t row) {
  const auto as_text = [&] {
    return relation.holds(relation.orders() ? order_of(a.cells[i], b.cells[i]) : a.cells[i] != b.cells[i]);
  };
  if (a.is_word(i) && b.is_word(i)) return as_text();
  if (a.is_number[i] && b.is_number[i]) {
    // Two missing cells may well be text, which can be equal; nothing says that they are in order.
    if (!a.has_number(i) && !b.has_number(i) && !relation.orders()) return as_text();
    return holds(relation, a.numbers[i], b.numbers[i]);
  }
  Date x = Date::missing(), y = Date::missing();
  const bool a_is_date = a.reader.date_parser().parse(a.cells[i], x),
             b_is_date = b.reader.date_parser().parse(b.cells[i], y);
  if (a_is_date && b_is_date) {
    return x.is_missing() || y.is_missing() ? relation.holds_if_missing() : relation.holds(order_of(x, y));
  }
  if (!relation.orders()) return as_text();
  if ((a_is_date && !a.is_number[i]) || (b_is_date && !b.is_number[i])) {
    const Side& other = a_is_date ? b : a;
    other.reader.fault_not_date(rows, row, other.cells[i]);
    return false;
  }
  for (const Side* side : {&a, &b}) {
    if (side->is_number[i]) continue;
    if (!a.has_number(i) && !b.has_number(i) && !side->reader.number_parser().is_too_long(side->cells[i]))
      continue;
    side->reader.fault_not_number(rows, row, side->cells[i]);
    return false;
  }
  return as_text();
}

}  // namespace

Test compare_numbers(Numbers left, Relation relation, Number right) {
  if (!right.is_small()) {
    return test_each(std::move(left), [=](Number number) { return holds(relation, number, right); });
  }
  const bool unequal = relation.holds_if_missing();
  std::array<Range, 32> by_places;
  for (size_t places = 0; places < by_places.size(); ++places) {
    by_places[places] = passing_range(unequal ? Relation{Relation::equal} : relation,
                                      {right.coefficient(), right.exponent()}, -static_cast<int32_t>(places));
  }
  return test_each(std::move(left), [=](Number number) -> bool {
    const uint32_t places = -number.exponent();
    if (number.kind() > Number::Kind::missing || places >= by_places.size()) [[unlikely]] {
      return holds(relation, number, right);
    }
    const bool above = number.coefficient() >= by_places[places].least;
    const bool below = number.coefficient() <= by_places[places].most;
    return (number.is_small() & above & below) != unequal;
  });
}

Test compare_numbers(Numbers left, Relation relation, Numbers right) {
  return test_pairs(std::move(left), std::move(right),
                    [relation](Number a, Number b) { return holds(relation, a, b); });
}

Test compare_dates(Dates left, Relation relation, Period right) {
  return test_each(std::move(left), [=](Date date) {
    if (date.is_missing()) return relation.holds_if_missing();
    return relation.holds((date.rank() >= right.end.rank()) - (date.rank() < right.first.rank()));
  });
}

Test compare_texts(Texts left, Relation relation, std::string right) {
  if (relation.orders()) {
    return test_each(std::move(left), [relation, right = std::move(right)](string_view text) {
      return relation.holds(order_of<string_view>(text, right));
    });
  }
  Test equal = has_text(std::move(left), Place::whole, right);
  return relation.holds(0) ? std::move(equal) : negation(std::move(equal));
}

Test compare_cells(Untyped left, Relation relation, Untyped right) {
  return make_test([left = std::move(left), relation, right = std::move(right)](
                       Context& context, Selection selection, uint32_t* out) {
    const Side a(left, context, selection), b(right, context, selection);
    return keep(selection, out,
                [&](size_t i) { return holds_for_cells(relation, a, b, i, context.rows, selection[i]); });
  });
}

}  // namespace fanfold::expr
