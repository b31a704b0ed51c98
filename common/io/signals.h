#pragma once

#include <string>

namespace fanfold {

// The signals meant here are those that ask a program to end: HUP, INT, QUIT, PIPE, TERM, and those that a
// scheduler may send first. The process still dies of them, and one that it inherited as ignored stays so.

// While one exists, on any thread, such a signal waits. Nothing in its scope may wait for another process.
class DeferredSignals {
 public:
  DeferredSignals();
  DeferredSignals(const DeferredSignals&) = delete;
  DeferredSignals& operator=(const DeferredSignals&) = delete;
  ~DeferredSignals();
};

// Lets long work under DeferredSignals unwind, and so undo itself, before the process dies.
void throw_if_signalled();

// A file, or a whole folder, that such a signal removes. Call these, and create or rename it, under one
// DeferredSignals. Add to a folder only under one.
void remove_on_signal(const std::string& path);
void keep_on_signal(const std::string& path);

// Whether such a signal erases the line that the terminal on standard error is at.
void erase_line_on_signal(bool erases);

}  // namespace fanfold
