#include "keyed/exact_sum.h"

#include "base/number_key.h"

// Saved, it is a varint: 0 for the sum of nothing; 1 before a number as in base/number_key.h; or else 2 more
// than the exponent in zigzag form, before the coefficient in that form.
namespace fanfold {
namespace {

enum Form : uint64_t { empty, encoded, first_exponent };

// Beyond what two factors of 400 digits can reach.
constexpr uint64_t most_saved_exponent = 4000;

UInt128 zigzag(Int128 value) { return static_cast<UInt128>(value) << 1 ^ static_cast<UInt128>(value >> 127); }
Int128 unzigzag(UInt128 value) { return static_cast<Int128>(value >> 1 ^ -(value & 1)); }

}  // namespace

void ExactSum::add_any(Number term, Workspace& space) {
  if (term.is_missing()) return;
  if (const std::optional<Decimal128> decimal = term.to_decimal128()) {
    const int32_t term_scale = scale_bias - decimal->exponent;
    const int32_t scale = std::max(scale_, term_scale);
    Int128 sum = coefficient_, scaled = decimal->coefficient;
    if (scale_up(sum, scale - scale_) && scale_up(scaled, scale - term_scale) &&
        !__builtin_add_overflow(sum, scaled, &sum)) {
      coefficient_ = sum;
      scale_ = scale;
      return;
    }
  }
  const Number total = scale_ == 0 ? term : fanfold::add(value(space), term, space.arena);
  space.scratch.clear();
  encode_number(total, space.scratch);
  space.heap.keep(aside_, space.scratch.view());
  coefficient_ = 0;
  scale_ = scale_bias;
}

Number ExactSum::value(Workspace& space) const {
  if (scale_ == 0) return Number::missing();
  const Number running({coefficient_, scale_bias - scale_}, space.arena);
  if (aside_ == 0) return running;
  std::string_view bytes = space.heap.view(aside_);
  return fanfold::add(running, decode_number(bytes, space.arena), space.arena);
}

void ExactSum::save(Buffer& out, Workspace& space) const {
  if (scale_ == 0) return append_varint(out, empty);
  if (aside_ != 0) {
    append_varint(out, encoded);
    return encode_number(value(space), out);
  }
  char* place = store_varint(out.room(3 * longest_varint),
                             first_exponent + static_cast<uint64_t>(zigzag(scale_bias - scale_)));
  const UInt128 coefficient = zigzag(coefficient_);
  out.set_end(coefficient >> 64 == 0 ? store_varint(place, static_cast<uint64_t>(coefficient))
                                     : store_varint(place, coefficient));
}

void ExactSum::merge(ByteReader& saved, Workspace& space) {
  const uint64_t form = saved.varint();
  if (form == empty) return;
  if (form == encoded) {
    const Number number = decode_number(saved.rest(), space.arena);
    if (number.is_infinite()) throw Malformed{};
    return add(number, space);
  }
  if (form > 2 * most_saved_exponent) throw Malformed{};
  const auto exponent = static_cast<int32_t>(unzigzag(form - first_exponent));
  add({{unzigzag(saved.varint<UInt128>()), exponent}, space.arena}, space);
}

}  // namespace fanfold
