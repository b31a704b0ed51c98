#pragma once

#include <span>
#include <string>

#include "fanout/portion.h"
#include "io/file.h"
#include "io/locked_append.h"

namespace fanfold {

// A new fan-out folder, hidden beside the one that it is to replace. It leaves no trace unless it is
// published, and if its run is killed, tidy_beside() removes it. Its manifest is locked while it lives.
class Draft {
 public:
  // Messages call it `shown`.
  Draft(const LockedAppend& lock, std::string shown, Heading heading, unsigned threads);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  const File& manifest() const { return manifest_; }
  void write(std::span<const Portion> portions) const;
  // The old folder must hold no foreign file.
  void publish(const LockedAppend& lock);

 private:
  void create_folder(const std::string& target);
  File open(const std::string& name, bool is_new) const;
  void write(const Portion& portion) const;
  void discard();

  std::string shown_;
  Heading heading_;
  unsigned threads_;
  std::string path_;
  File folder_;
  File manifest_;
};

// Clears up after runs that were killed, and puts back an old folder that was not yet replaced.
void tidy_beside(const LockedAppend& lock, unsigned threads);

}  // namespace fanfold
