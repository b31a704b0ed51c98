#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>
#include <string>

namespace fanfold {

// An empty folder that is the current one for the length of a test.
class Scratch {
 public:
  Scratch() : path_(std::filesystem::temp_directory_path() / "fanfold-test-XXXXXX") {
    REQUIRE(mkdtemp(path_.data()) != nullptr);
    std::filesystem::current_path(path_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::current_path(before_, ignored);
    std::filesystem::remove_all(path_, ignored);
  }

  static void put(const std::string& path, const std::string& bytes, std::ios::openmode mode = {}) {
    std::ofstream(path, std::ios::binary | mode) << bytes;
  }

  static std::string get(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
  }

  static std::set<std::string> names() {
    std::set<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(".")) {
      found.insert(entry.path().string().substr(2));
    }
    return found;
  }

  // What a shell command prints.
  static std::string output_of(const std::string& command) {
    REQUIRE(std::system(("(" + command + ") >printed").c_str()) == 0);
    std::string bytes = get("printed");
    std::filesystem::remove("printed");
    return bytes;
  }

  static std::string rows(const std::string& label, size_t count) {
    std::string text;
    for (size_t row = 0; row < count; ++row) text += label + "," + std::to_string(row * row) + "\n";
    return text;
  }

 private:
  std::filesystem::path before_ = std::filesystem::current_path();
  std::string path_;
};

}  // namespace fanfold
