#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "io/output.h"

namespace fanfold {

struct SinkHeader {
  std::string text;  // with its LF; empty for none
  // Whether a sink that is not empty may be added to. Unset, any may.
  std::function<bool(std::string_view start_of_file)> matches;
};

// Keeps the rows in private until finish(), which adds them to a file that other jobs share: all or none.
std::unique_ptr<Output> open_sink(const std::string& path, SinkHeader header, const std::string& tmpdir);

}  // namespace fanfold
