#include "io/spill_file.h"

#include <unistd.h>

#include <cstdlib>

#include "base/counters.h"
#include "base/error.h"
#include "io/path.h"
#include "io/signals.h"

namespace fanfold {

SpillFile::SpillFile(const std::string& tmpdir) {
  const char* usual = std::getenv("TMPDIR");
  const std::string folder = !tmpdir.empty() ? tmpdir : usual != nullptr && *usual != '\0' ? usual : "/tmp";
  const std::string name = "temporary file in " + folder;
  const std::string hint = "--tmpdir chooses another folder";
  file_ = File::try_open(folder, O_TMPFILE | O_RDWR | O_EXCL, 0600);
  if (!file_.is_open()) {
    const DeferredSignals deferred;
    std::string path = join_path(folder, ".fanfold-XXXXXX");
    const int descriptor = mkostemp(path.data(), O_CLOEXEC);
    if (const int code = errno; descriptor < 0) throw_system_error(name, code, hint);
    unlink(path.c_str());
    file_ = File(descriptor, name);
  }
  file_.describe(name, hint);
}

uint64_t SpillFile::append(std::string_view bytes) {
  const uint64_t offset = reserve(bytes.size());
  write_at(bytes, offset);
  return offset;
}

void SpillFile::write_at(std::string_view bytes, uint64_t offset) const {
  file_.write_at(bytes, offset);
  counters.bytes_spilled += bytes.size();
}

void SpillFile::release(uint64_t offset, uint64_t size) {
  fallocate(file_.descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, size);
}

}  // namespace fanfold
