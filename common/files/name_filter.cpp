#include "files/name_filter.h"

#include <fnmatch.h>

#include <algorithm>
#include <clocale>

#include "base/text.h"
#include "io/path.h"

namespace fanfold {
namespace {

// A NUL follows `text`.
bool matches(const std::string& glob, std::string_view text) {
  if (is_ascii(text)) return fnmatch(glob.c_str(), text.data(), FNM_PATHNAME) == 0;
  // So that ? and [...] take a character and not a byte, whatever the user's locale.
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t usual = uselocale(utf8);
  const bool found = fnmatch(glob.c_str(), text.data(), FNM_PATHNAME) == 0;
  uselocale(usual);
  return found;
}

}  // namespace

bool NameFilter::excludes(const std::string& path) const {
  return std::ranges::any_of(excluded, [&](const std::string& glob) {
    return matches(glob, glob.find('/') == glob.npos ? name_of(path) : path);
  });
}

bool NameFilter::wants(const std::string& path) const {
  const auto fits_name = [&](const std::string& glob) { return matches(glob, name_of(path)); };
  const auto fits_path = [&](const Regex& regex) { return regex.search(path); };
  return (globs.empty() || std::ranges::any_of(globs, fits_name)) &&
         (regexes.empty() || std::ranges::any_of(regexes, fits_path));
}

bool NameFilter::passes(const std::string& path) const {
  for (size_t end = 0; !excluded.empty() && end != path.npos;) {
    end = path.find('/', end + 1);
    if (excludes(path.substr(0, end))) return false;
  }
  return wants(path);
}

}  // namespace fanfold
