// measure SECONDS BYTES COMMAND...: runs COMMAND, with its output in ./stdout and at most BYTES of memory
// (0 for any), and prints "seconds peak-bytes status". The status is -1 where SECONDS ran out.
// A child inherits its parent's peak memory, so the parent has to be as small as this.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace {

[[noreturn]] void become(char** command, rlim_t memory) {
  setpgid(0, 0);
  const rlimit limit{memory, memory};
  if (memory > 0) setrlimit(RLIMIT_DATA, &limit);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  if (std::freopen("stdout", "w", stdout) != nullptr) execvp(command[0], command);
  std::perror(command[0]);
  _exit(127);
}

}  // namespace

int main(int argc, char** argv) {
  if (argc < 4) {
    std::fputs("usage: measure SECONDS BYTES COMMAND...\n", stderr);
    return 2;
  }
  double whole_seconds = 0;
  const double fraction = std::modf(std::strtod(argv[1], nullptr), &whole_seconds);
  const timespec patience{static_cast<time_t>(whole_seconds), static_cast<long>(fraction * 1e9)};
  sigset_t endings;
  sigemptyset(&endings);
  for (const int signal : {SIGCHLD, SIGINT, SIGTERM, SIGHUP}) sigaddset(&endings, signal);
  sigprocmask(SIG_BLOCK, &endings, nullptr);

  const auto start = std::chrono::steady_clock::now();
  const pid_t child = fork();
  if (child < 0) {
    std::perror("measure");
    return 1;
  }
  if (child == 0) become(argv + 3, std::strtoull(argv[2], nullptr, 10));
  setpgid(child, child);
  const bool finished = sigtimedwait(&endings, nullptr, &patience) == SIGCHLD;
  if (!finished) kill(-child, SIGKILL);
  int status = 0;
  rusage usage{};
  wait4(child, &status, 0, &usage);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  std::printf("%.6f %ld %d\n", elapsed.count(), usage.ru_maxrss * 1024, finished ? code : -1);
}
