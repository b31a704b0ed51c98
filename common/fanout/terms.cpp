#include "fanout/terms.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/hash.h"

namespace fanfold {
namespace {

// A setting holds nothing that would make a reader of CSV look twice.
std::string plain(std::string_view text) {
  std::string spelt;
  for (const char byte : text) {
    const bool stays = byte > ' ' && byte <= '~' && std::string_view("\"'#,;=\\|").find(byte) == text.npos;
    spelt += stays ? std::string(1, byte) : fmt::format("\\x{:02X}", static_cast<uint8_t>(byte));
  }
  return spelt;
}

std::string folding_of(const Scheme& scheme) {
  std::string folding = scheme.folding.ignores_case ? "+case" : "";
  if (scheme.folding.numeric) {
    folding += scheme.spelling.decimal_comma ? "+numeric-comma" : "+numeric";
    if (!scheme.spelling.thousands.empty()) folding += "+thousands" + plain(scheme.spelling.thousands);
  }
  if (scheme.keeps_spaces) folding += "+spaces";
  return folding.empty() ? "none" : folding.substr(1);
}

std::string hash_of_all(const std::vector<std::string>& texts) {
  std::string joined;
  for (const std::string& text : texts) (joined += text) += '\0';
  return fmt::format("{:016x}", hash_bytes(joined));
}

bool knows_columns(const Terms& terms) { return terms.settings.contains("columns"); }

std::string listed(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "" : ",") + name;
  return excerpt(list);
}

}  // namespace

Terms terms_of(const Scheme& scheme, const Header& header, const std::vector<size_t>& key,
               const std::vector<ChosenColumn>& columns, const Heading& heading,
               const std::vector<std::string>& additions) {
  Terms terms;
  terms.settings = {{"buckets", std::to_string(scheme.buckets)},
                    {"folding", folding_of(scheme)},
                    {"name", plain(scheme.name)}};
  if (header.absent()) return terms;
  for (const size_t column : key) {
    const bool is_unique = std::ranges::count(header.names(), header.name(column)) == 1;
    const bool goes_by_name = is_unique || column >= header.input_size();
    terms.key_names.push_back(goes_by_name ? header.label(column) : std::to_string(column + 1));
  }
  if (std::ranges::max(key) >= header.input_size()) terms.settings["added"] = hash_of_all(additions);
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), &ChosenColumn::name);
  terms.settings.insert({{"columns", hash_of_all(names)},
                         {"header", heading.header.empty() ? "no" : "yes"},
                         {"separator", plain({&heading.separator, 1})}});
  return terms;
}

Terms agree(const Terms& stored, const Terms& job, const std::string& folder) {
  const auto refuse = [&](std::string_view difference) {
    throw Error(fmt::format("{}: {}, so nothing was added", folder, difference),
                "jobs that --append to one folder must agree on key, folding, buckets, name and header");
  };
  if (knows_columns(stored) && knows_columns(job) && stored.key_names != job.key_names)
    refuse(fmt::format("its key is {}, not {}", listed(stored.key_names), listed(job.key_names)));
  if (knows_columns(stored) && knows_columns(job) &&
      stored.settings.count("added") != job.settings.count("added"))
    refuse("only one of its key and this job's is computed by --add");
  for (const auto& [name, value] : job.settings) {
    const auto found = stored.settings.find(name);
    if (found == stored.settings.end() || found->second == value) continue;
    if (name == "columns" || name == "header") refuse("its header differs from this job's");
    if (name == "added") refuse("its key was computed by other --add expressions");
    if (name == "separator") refuse("its separator differs from this job's");
    const std::string_view what = name == "buckets" ? std::string_view("count of buckets")
                                  : name == "name"  ? std::string_view("name template")
                                                    : name;
    refuse(fmt::format("its {} is {}, not {}", what, found->second, value));
  }
  return knows_columns(stored) ? stored : job;
}

}  // namespace fanfold
