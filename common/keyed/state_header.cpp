#include "keyed/state_header.h"

#include <algorithm>

#include "base/varint.h"
#include "keyed/source_files.h"

namespace fanfold {
namespace {

// The one list of the stored fields, in their order, for saving and for loading.
template <class Header, class Codec>
void visit(Header& header, Codec& codec) {
  auto& query = header.query;
  codec.text(query.as_given);
  codec.text(query.as_meant);
  codec.list(query.key_names, [&](auto& name) { codec.text(name); });
  codec.list(query.measures, [&](auto& measure) {
    codec.number(measure.function);
    codec.text(measure.source);
    codec.text(measure.name);
  });
  for (auto* flag : {&query.folding.ignores_case, &query.folding.numeric, &query.is_weighted,
                     &query.decimal_comma, &query.dates_are_numbers, &query.has_names}) {
    codec.number(*flag);
  }
  codec.number(query.separator);
  codec.list(header.sources, [&](auto& source) {
    codec.number(source.part.index);
    codec.number(source.part.count);
    codec.number(source.whole);
    codec.number(source.stamps);
    codec.number(source.host);
    codec.number(source.is_from_list);
    codec.text(source.files);
  });
}

struct Saver {
  Buffer& out;

  void number(auto value) { append_varint(out, static_cast<uint64_t>(value)); }
  void text(const std::string& value) { append_sized(out, value); }
  void list(const auto& items, auto visit_item) {
    number(items.size());
    for (const auto& item : items) visit_item(item);
  }
};

struct Loader {
  ByteReader in;

  template <class T>
  void number(T& value) {
    value = static_cast<T>(in.varint());
  }
  void text(std::string& value) { value = in.sized(); }
  void list(auto& items, auto visit_item) {
    for (uint64_t count = in.varint(); count > 0; --count) visit_item(items.emplace_back());
  }
};

bool makes_sense(const StateHeader& header) {
  const Query& query = header.query;
  return query.key_names.size() + query.measures.size() > 0 && !header.sources.empty() &&
         usual_separators.find(query.separator) != usual_separators.npos &&
         std::ranges::all_of(query.measures,
                             [](const auto& measure) { return measure.function <= Function::last; }) &&
         std::ranges::all_of(header.sources, [](const Source& source) {
           return source.part.index >= 1 && source.part.index <= source.part.count;
         });
}

}  // namespace

void StateHeader::save(Buffer& out) const {
  Saver saver{out};
  visit(*this, saver);
}

StateHeader StateHeader::load(std::string_view bytes) {
  StateHeader header;
  Loader loader{ByteReader(bytes)};
  visit(header, loader);
  if (!loader.in.rest().empty() || !makes_sense(header)) throw Malformed{};
  for (const Source& source : header.sources) for_each_source_file(source.files, [](const SourceFile&) {});
  return header;
}

}  // namespace fanfold
