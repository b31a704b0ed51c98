#include "io/sink.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "base/threads.h"
#include "io/locked_append.h"
#include "scratch.h"

using namespace fanfold;

namespace {

using Names = std::set<std::string>;

void add_rows(const std::string& rows, const std::string& header = "a,b\n") {
  const std::unique_ptr<Output> sink =
      open_sink("sink", {header, [&](std::string_view start) { return start.starts_with(header); }}, ".");
  sink->write(rows);
  sink->finish();
}

// The signal that ended the job, or 0.
int in_child(const std::function<void()>& job) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      job();
    } catch (const Error&) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

// Runs a job whose writes stop where a file reaches `limit` bytes. Then `signal` comes, unless it is 0.
template <int signal>
int add_rows_until(rlim_t limit, const std::string& rows) {
  return in_child([&] {
    const rlimit sizes{limit, limit};
    setrlimit(RLIMIT_FSIZE, &sizes);
    std::signal(SIGXFSZ, [](int) { std::raise(signal); });
    add_rows(rows);
  });
}

// A sink that is longer than a job's own files, so that a size limit stops the append itself.
struct FilledSink : Scratch {
  FilledSink() { put("sink", old); }
  static bool holds(const std::string& expected) { return get("sink") == expected; }

  const std::string old = "a,b\n" + rows("old", 100'000);
  const std::string job = rows("job", 80'000);
};

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a sink has one header, and rows are never glued") {
  add_rows("");
  add_rows("1,2\n");
  put("sink", "3,4", std::ios::app);
  add_rows("5,6\n");
  CHECK_THROWS_WITH(add_rows("7\n", "c\n"), doctest::Contains("header differs"));
  open_sink("sink", {}, ".")->write("unfinished\n");
  CHECK(get("sink") == "a,b\n1,2\n3,4\n5,6\n");
  CHECK(names() == Names{"sink"});
  for (const char* path : {"sink.gz", "sink.zst", "-", "/dev/null", "."}) {
    CHECK_THROWS_AS(open_sink(path, {}, "."), UsageError);
  }
}

TEST_CASE_FIXTURE(Scratch, "jobs on one sink take turns") {
  const auto job_rows = [](size_t job) { return rows(std::to_string(job), job % 16 == 0 ? 90'000 : 50); };
  for_each_on_threads(64, 16, [&](size_t job, unsigned) { add_rows(job_rows(job)); });
  const std::string all = get("sink");
  std::set<size_t> jobs;
  for (size_t at = 4; at < all.size();) {
    const size_t job = std::stoul(all.substr(at, 3));
    const std::string expected = job_rows(job);
    REQUIRE(all.compare(at, expected.size(), expected) == 0);
    REQUIRE(jobs.insert(job).second);
    at += expected.size();
  }
  CHECK(jobs.size() == 64);
  CHECK(names() == Names{"sink"});
}

TEST_CASE_FIXTURE(FilledSink, "the next job takes out what a killed one half wrote") {
  for (const size_t written : {size_t{0}, size_t{3}, UndoNote::most_bytes, size_t{700'001}, job.size() - 1}) {
    put("sink", old);
    REQUIRE(add_rows_until<SIGKILL>(old.size() + written, job) == SIGKILL);
    REQUIRE(std::filesystem::file_size("sink") == old.size() + written);
    add_rows("next,1\n");
    CHECK(holds(old + "next,1\n"));
    CHECK(names() == Names{"sink"});
  }
}

TEST_CASE_FIXTURE(FilledSink, "a job that fails or is told to end takes its own rows out") {
  CHECK(add_rows_until<0>(old.size() + 700'001, job) == 0);
  CHECK(holds(old));
  CHECK(add_rows_until<SIGUSR1>(old.size() + 700'001, job) == SIGUSR1);
  CHECK(holds(old));
  CHECK(names() == Names{"sink"});
}

TEST_CASE_FIXTURE(FilledSink, "a stale note cuts nobody else's rows") {
  REQUIRE(add_rows_until<SIGKILL>(old.size() + 300'000, job) == SIGKILL);
  std::string expected = old + rows("other", 30'000);
  SUBCASE("overwritten") { put("sink", expected); }
  SUBCASE("replaced") {
    expected = old + job;
    put("new", expected);
    std::filesystem::rename("new", "sink");
  }
  SUBCASE("deleted") {
    std::filesystem::remove("sink");
    expected = "a,b\n";
  }
  SUBCASE("added to") {
    put("sink", "by,hand\n", std::ios::app);
    expected = get("sink");
    CHECK_THROWS_WITH(add_rows("next,1\n"), doctest::Contains("has been written to since"));
    std::filesystem::remove(".sink.fanfold-lock");
  }
  add_rows("next,1\n");
  CHECK(holds(expected + "next,1\n"));
}

TEST_CASE_FIXTURE(Scratch, "additions to a folder stand or fall with its manifest") {
  std::filesystem::create_directory("d");
  put("d/old", "1\n");
  put("d/manifest", "before\n");
  const auto run = [](bool commits) {
    return in_child([&] {
      LockedAppend folder("d/");
      folder.append("d/old", "2\n");
      folder.make_folder("d/sub");
      folder.append("d/sub/new", "3\n");
      folder.append("d/old", "4\n");
      AtomicFile manifest("d/manifest");
      manifest.file().write("after\n");
      if (commits) folder.commit_by_publishing(manifest);
      std::raise(SIGKILL);
    });
  };
  REQUIRE(run(false) == SIGKILL);
  CHECK(get(".d.fanfold-lock").starts_with("fanfold undo 1\n"));
  CHECK(LockedAppend("d").target() == "d");
  CHECK(names() == Names{"d", "d/manifest", "d/old"});
  CHECK(get("d/old") + get("d/manifest") == "1\nbefore\n");

  REQUIRE(run(true) == SIGKILL);
  CHECK_NOTHROW(LockedAppend("d"));
  CHECK(get("d/old") + get("d/sub/new") + get("d/manifest") == "1\n2\n4\n3\nafter\n");

  put(".d.fanfold-lock", "fanfold undo 2\n");
  CHECK_THROWS_WITH(LockedAppend("d"), doctest::Contains("not an undo note that this version can read"));
}
