#include "fanout/naming.h"

#include <fmt/core.h>

#include "base/hash.h"
#include "base/text.h"
#include "fanout/manifest.h"

namespace fanfold {

Labeller::Labeller(const Scheme& scheme, const std::vector<size_t>& columns)
    : buckets_(scheme.buckets),
      columns_(columns),
      is_folded_(scheme.folding != Folding()),
      encoder_(columns, scheme.folding, scheme.spelling),
      decoder_(columns.size(), scheme.folding, scheme.spelling.point()) {}

Keys Labeller::label(Rows& rows, Selection selection) {
  if (buckets_ == 0 || is_folded_ || columns_.size() > 1) return from_keys(encoder_.encode(rows, selection));
  views_.resize(selection.size());
  rows.values(columns_[0], selection, views_.data());
  return buckets_of(views_);
}

std::string_view Labeller::label(const std::vector<std::string>& values) {
  Arena padded;
  views_.clear();
  for (const std::string& value : values) views_.push_back(padded.copy(value));
  return from_keys(encoder_.encode(views_, 1))[0];
}

// A bucket goes by the key's normal values with a NUL between them, so that any program can work it out.
Keys Labeller::from_keys(Keys keys) {
  if (buckets_ == 0) return keys;
  arena_.clear();
  views_.clear();
  Buffer joined;
  for (std::string_view key : keys) {
    joined.clear();
    while (!key.empty()) {
      joined.append(decoder_.take_value(key, arena_));
      if (!key.empty()) joined.push_back('\0');
    }
    views_.push_back(arena_.copy(joined.view()));
  }
  return buckets_of(views_);
}

Keys Labeller::buckets_of(Keys texts) {
  numbers_.resize(texts.size() * sizeof(Bucket));
  char* out = numbers_.data();
  std::string_view* label = views_.data();
  const uint64_t count = buckets_;
  for (const std::string_view text : texts) {
    *label++ = {out, sizeof(Bucket)};
    out = store<Bucket>(out, hash_bytes(text) % count);
  }
  return views_;
}

Naming::Naming(const Scheme& scheme, size_t key_width)
    : buckets_(scheme.buckets),
      template_(scheme.name, scheme.buckets > 0),
      decoder_(key_width, scheme.folding, scheme.spelling.point()) {
  if (template_.last_column() > key_width) {
    throw UsageError(fmt::format("--name has %{}, but the key has {} column{}", template_.last_column(),
                                 key_width, key_width == 1 ? "" : "s"));
  }
}

void Naming::decode(std::string_view label) {
  arena_.clear();
  values_.clear();
  while (!label.empty()) values_.push_back(decoder_.take_value(label, arena_));
}

std::string Naming::name_of(std::string_view label) {
  std::string number;
  if (buckets_ > 0) {
    number = fmt::format("{:0{}}", load<Bucket>(label.data()), std::to_string(buckets_ - 1).size());
    values_ = {number};
  } else {
    decode(label);
  }
  std::string name = template_.fill(values_);
  if (is_reserved_for_manifest(name)) {
    throw Error(fmt::format("a key would have the file {}, a name that is kept for the manifest", name),
                "choose another --name");
  }
  return name;
}

std::vector<std::string> Naming::values_of(std::string_view label) {
  if (buckets_ > 0) return {};
  decode(label);
  return {values_.begin(), values_.end()};
}

Error shared_file_error(std::string_view name, const std::vector<std::string>& one_key,
                        const std::vector<std::string>& other_key) {
  const auto spell = [](const std::vector<std::string>& key) {
    std::string text;
    for (const std::string& value : key) text += (text.empty() ? "" : ",") + excerpt(value);
    return text;
  };
  return Error(
      fmt::format("the keys {} and {} would share the file {}", spell(one_key), spell(other_key), name),
      "put %k in --name, which keeps all keys apart");
}

Error name_taken_error(std::string_view path) {
  return Error(
      fmt::format("two keys would share {}, as its file system does not tell their names apart", path),
      "--ignore-case makes one key of those that differ only in case, and --buckets keeps them all");
}

Error too_many_files_error(uint64_t most_files) {
  return Error(fmt::format("there would be more than {}", counted(most_files, "file")),
               "--buckets N shares the keys out among N files, and --max-files raises the limit");
}

}  // namespace fanfold
