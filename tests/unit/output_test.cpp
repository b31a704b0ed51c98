#include "io/output.h"

#include <random>

#include "base/error.h"
#include "base/threads.h"
#include "io/spill_file.h"
#include "scratch.h"

using namespace fanfold;

namespace {

std::string written(const std::string& path, std::string_view bytes, size_t step, unsigned threads) {
  const std::unique_ptr<Output> output = open_output(path, threads);
  for (size_t at = 0; at < bytes.size(); at += step) output->write(bytes.substr(at, step));
  output->finish();
  return Scratch::get(path);
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "an output appears when it is finished, or never") {
  put("old", "old\n");
  for (const char* path : {"old", "new", "new.gz"}) {
    const std::unique_ptr<Output> output = open_output(path);
    output->write(rows("a", 20'000));
    output->flush();
  }
  CHECK(names() == std::set<std::string>{"old"});
  CHECK(get("old") == "old\n");

  const std::unique_ptr<Output> output = open_output("old");
  const std::string large = rows("a", 20'000);
  for (const std::string_view piece : {"small\n", large.c_str(), "last\n"}) output->write(piece);
  output->finish();
  CHECK(get("old") == "small\n" + large + "last\n");
}

TEST_CASE_FIXTURE(Scratch, "compressed bytes depend on neither the writes nor the threads") {
  std::mt19937 random(1);
  std::string noise(1 << 20, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  for (const std::string& text : {std::string(), rows("a", 200'000), noise, std::string(1 << 20, '\0')}) {
    for (const auto& [path, command] : {std::pair("f.gz", "gzip -dc f.gz"), {"f.zst", "zstd -dc f.zst"}}) {
      const bool is_same = written(path, text, 1001, 1) == written(path, text, 9 << 20, 3);
      const bool reads_back = output_of(command) == text;
      CHECK(is_same);
      CHECK(reads_back);
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "files are the same by inode") {
  put("a", "");
  put("b", "");
  std::filesystem::create_hard_link("a", "link");
  CHECK(same_file("a", "./link"));
  CHECK_FALSE(same_file("a", "b"));
  CHECK_FALSE(same_file("none", "none"));
}

TEST_CASE_FIXTURE(Scratch, "threads share a spill file that has no name") {
  SpillFile spill(".");
  std::vector<uint64_t> offsets(200);
  const auto piece = [](size_t item) { return rows(std::to_string(item), item * 3); };
  for_each_on_threads(offsets.size(), 4,
                      [&](size_t item, unsigned) { offsets[item] = spill.append(piece(item)); });
  CHECK(names().empty());
  for (size_t item = 0; item < offsets.size(); ++item) {
    std::string bytes(piece(item).size(), '\0');
    spill.read_at(bytes.data(), bytes.size(), offsets[item]);
    CHECK(bytes == piece(item));
    spill.release(offsets[item], bytes.size());
  }
  CHECK_THROWS_WITH(SpillFile("none"), "temporary file in none: No such file or directory");
}
