// floor THREADS BYTES FILES INPUT...: a job's reads and writes with nothing between them. It reads each INPUT
// (a file, a pipe, or a folder's entries) and writes BYTES to standard output, or into FILES files in ./out.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

namespace {

constexpr size_t block_size = 256 << 10;
thread_local char* block = nullptr;

template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  std::perror("floor");
  _exit(1);
}

template <class Task>
void share_out(size_t threads, size_t count, Task task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    if (block == nullptr) block = static_cast<char*>(std::calloc(block_size, 1));
    for (size_t index = next++; index < count; index = next++) task(index);
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min(threads, count)) others.emplace_back(work);
  work();
}

void read_input(const char* path, size_t threads) {
  const int input = checked(open(path, O_RDONLY));
  struct stat status {};
  checked(fstat(input, &status));
  if (S_ISDIR(status.st_mode)) {
    while (checked(getdents64(input, block, block_size)) > 0) continue;
  } else if (S_ISFIFO(status.st_mode)) {
    fcntl(input, F_SETPIPE_SZ, 1 << 20);
    while (checked(read(input, block, block_size)) > 0) continue;
  } else {
    share_out(threads, status.st_size / block_size + 1,
              [&](size_t index) { checked(pread(input, block, block_size, index * block_size)); });
  }
  close(input);
}

void write_bytes(int output, size_t size) {
  while (size > 0) size -= checked(write(output, block, std::min(size, block_size)));
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 5) {
    std::fputs("usage: floor THREADS BYTES FILES INPUT...\n", stderr);
    return 2;
  }
  const size_t threads = std::stoull(argv[1]);
  const size_t bytes = std::stoull(argv[2]);
  const size_t files = std::stoull(argv[3]);
  const size_t inputs = argc - 4;
  const bool many = inputs > 2 * threads;
  share_out(many ? threads : 1, inputs,
            [&](size_t index) { read_input(argv[4 + index], many ? 1 : threads); });
  if (files == 0) {
    fcntl(STDOUT_FILENO, F_SETPIPE_SZ, 1 << 20);
    write_bytes(STDOUT_FILENO, bytes);
    return 0;
  }
  checked(mkdir("out", 0777));
  share_out(threads, files, [&](size_t index) {
    const int output = checked(creat(("out/" + std::to_string(index)).c_str(), 0666));
    write_bytes(output, bytes / files);
    close(output);
  });
}
