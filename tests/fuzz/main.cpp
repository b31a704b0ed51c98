#include <cstdint>
#include <cstdlib>
#include <map>

#include "targets.h"

// The environment variable FANFOLD_FUZZ names the target.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
  static const auto target = [] {
    using namespace fanfold::fuzz;
    const std::map<std::string_view, void (*)(std::string_view)> targets = {
        {"scanner", scanner},  {"table", table}, {"expression", expression}, {"columns", columns},
        {"number", number},    {"date", date},   {"state", state},           {"name_template", name_template},
        {"manifest", manifest}};
    const char* name = std::getenv("FANFOLD_FUZZ");
    return targets.at(name == nullptr ? "scanner" : name);
  }();
  target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
