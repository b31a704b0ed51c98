#include "io/signals.h"

#include <unistd.h>

#include <atomic>
#include <climits>
#include <csignal>
#include <mutex>
#include <tuple>
#include <vector>

#include "base/error.h"
#include "io/folder.h"

namespace fanfold {
namespace {

constexpr int dying = INT_MIN / 2;
std::atomic<int> deferrals;
std::atomic<int> pending_signal;
std::atomic<bool> erases_line;

// Changed only while signals are deferred, so the handler reads it without the mutex. Never destroyed, as a
// signal may come during exit.
std::vector<std::string>* doomed_files;
std::mutex doomed_mutex;

void die_unless_deferred() {
  int none = 0;
  if (!deferrals.compare_exchange_strong(none, dying)) return;
  for (const std::string& path : *doomed_files) remove_tree(path.c_str());
  if (erases_line) std::ignore = write(STDERR_FILENO, "\r\x1B[K", 4);
  std::signal(pending_signal, SIG_DFL);
  std::raise(pending_signal);
  _exit(128 + pending_signal);  // Process 1 of a container survives its own signals.
}

void on_signal(int number) {
  pending_signal = number;
  die_unless_deferred();
}

void install_handlers() {
  doomed_files = new std::vector<std::string>;
  struct sigaction action {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART | SA_NODEFER;
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU}) {
    struct sigaction inherited {};
    sigaction(number, nullptr, &inherited);
    if (inherited.sa_handler == SIG_DFL) sigaction(number, &action, nullptr);
  }
}

}  // namespace

DeferredSignals::DeferredSignals() {
  [[maybe_unused]] static const bool installed = (install_handlers(), true);
  if (deferrals++ >= 0) return;
  for (;;) pause();  // Another thread is ending the process.
}

DeferredSignals::~DeferredSignals() {
  --deferrals;
  if (pending_signal != 0) die_unless_deferred();
}

void throw_if_signalled() {
  if (pending_signal != 0) throw Error("interrupted");
}

void remove_on_signal(const std::string& path) {
  const std::lock_guard lock(doomed_mutex);
  doomed_files->push_back(path);
}

void erase_line_on_signal(bool erases) {
  const DeferredSignals deferred;
  erases_line = erases;
}

void keep_on_signal(const std::string& path) {
  const std::lock_guard lock(doomed_mutex);
  std::erase(*doomed_files, path);
}

}  // namespace fanfold
