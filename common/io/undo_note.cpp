#include "io/undo_note.h"

#include <fmt/core.h>
#include <unistd.h>

#include <bit>
#include <climits>
#include <vector>

#include "base/buffer.h"
#include "base/error.h"
#include "base/hash.h"

namespace fanfold {
namespace {

using Kind = UndoNote::Kind;

constexpr std::string_view version_line = "fanfold undo 1\n";

struct Entry {
  uint64_t checksum;  // of the other numbers and the name
  uint64_t kind_and_name_size;
  uint64_t inode;
  uint64_t offset;
  uint64_t size;
  uint64_t hash;
};
static_assert(std::endian::native == std::endian::little);

struct Change {
  Entry entry;
  Kind kind;
  std::string path;
  uint64_t end;  // in the note
};

// Nothing where no entry was written whole.
std::optional<Change> read_change(const File& note, uint64_t note_size, uint64_t at,
                                  const std::string& target) {
  if (at + sizeof(Entry) > note_size) return std::nullopt;
  const std::string bytes = note.read_at(std::min<uint64_t>(sizeof(Entry) + PATH_MAX, note_size - at), at);
  const auto entry = load<Entry>(bytes.data());
  const uint64_t size = sizeof entry + (entry.kind_and_name_size >> 8);
  if (size > bytes.size() || entry.size > UndoNote::most_bytes) return std::nullopt;
  if (hash_bytes({bytes.data() + sizeof entry.checksum, size - sizeof entry.checksum}) != entry.checksum)
    return {};
  const std::string name = bytes.substr(sizeof entry, size - sizeof entry);
  const bool is_inside = name.empty() || (name[0] == '/' && (name + "/").find("/../") == name.npos);
  if (!is_inside) return std::nullopt;
  return Change{entry, static_cast<Kind>(entry.kind_and_name_size & 0xFF), target + name, at + size};
}

// Only places are kept, as there may be a million changes.
class Changes {
 public:
  Changes(const File& note, const std::string& target)
      : note_(note), target_(target), note_size_(note.status().st_size) {
    if (!version_line.starts_with(note.read_at(std::min<uint64_t>(note_size_, version_line.size()), 0))) {
      throw Error(note.name() + ": is not an undo note that this version can read",
                  "run the version that left it, or check the data beside it and remove it");
    }
    uint64_t at = version_line.size();
    while (const std::optional<Change> change = read_change(note_, note_size_, at, target_)) {
      places_.push_back(std::exchange(at, change->end));
    }
  }

  bool empty() const { return note_size_ == 0; }

  bool are_finished() const {
    if (places_.empty()) return false;
    const Change last = change_at(places_.back());
    if (last.kind != Kind::final_addition && last.kind != Kind::final_replacement) return false;
    const File file = open_changed(last);
    return file.is_open() && holds_whole(file, last.entry);
  }

  void undo() const {
    for (size_t index = places_.size(); index-- > 0;) {
      const Change change = change_at(places_[index]);
      if (change.kind == Kind::creation) {
        remove_if_empty(change.path);
      } else if (change.kind != Kind::final_replacement) {
        take_out(change, index + 1 == places_.size());
      }
    }
  }

 private:
  Change change_at(uint64_t at) const {
    std::optional<Change> change = read_change(note_, note_size_, at, target_);
    if (!change) throw Error(note_.name() + ": changed while it was locked");
    return std::move(*change);
  }

  // Not open where the file is gone or is another.
  static File open_changed(const Change& change) {
    File file = File::try_open(change.path, O_RDWR | O_NONBLOCK);
    if (!file.is_open() && errno != ENOENT && errno != ENOTDIR && errno != EISDIR) file.fail();
    return file.is_open() && file.status().st_ino == change.entry.inode ? std::move(file) : File();
  }

  static bool holds_whole(const File& file, const Entry& entry) {
    const uint64_t size = file.status().st_size;
    return entry.offset <= size && entry.size <= size - entry.offset &&
           hash_bytes(file.read_at(entry.size, entry.offset)) == entry.hash;
  }

  static void remove_if_empty(const std::string& path) {
    struct stat status {};
    if (lstat(path.c_str(), &status) != 0) return;
    if (S_ISDIR(status.st_mode)) rmdir(path.c_str());
    if (S_ISREG(status.st_mode) && status.st_size == 0) unlink(path.c_str());
  }

  void take_out(const Change& change, bool is_last) const {
    File file = open_changed(change);
    const Entry& entry = change.entry;
    const uint64_t size = file.is_open() ? file.status().st_size : 0;
    if (size <= entry.offset) return;
    const uint64_t added = size - entry.offset;
    const bool is_ours = added < entry.size
                             ? is_last && change.end + added <= note_size_ &&
                                   file.read_at(added, entry.offset) == note_.read_at(added, change.end)
                             : holds_whole(file, entry);
    if (!is_ours) return;
    if (added > entry.size) {
      throw Error(change.path + ": holds some rows of a job that was killed, and has been written to since",
                  fmt::format("check it, then remove {}", note_.name()));
    }
    file.truncate(entry.offset);
    file.close();
  }

  const File& note_;
  const std::string& target_;
  uint64_t note_size_;
  std::vector<uint64_t> places_;
};

}  // namespace

void UndoNote::add(Kind kind, std::string_view path, uint64_t inode, uint64_t offset,
                   std::string_view bytes) {
  if (end_ == 0) {
    file_.write_at(version_line, 0);
    end_ = version_line.size();
  }
  const std::string_view name = path.substr(target_.size());
  Buffer& record = latest_record_;
  record.clear();
  record.set_end(store(record.room(sizeof(Entry) + name.size() + bytes.size()),
                       Entry{0, static_cast<uint64_t>(kind) | name.size() << 8, inode, offset, bytes.size(),
                             hash_bytes(bytes)}));
  record.append(name);
  store(record.data(), hash_bytes(record.view().substr(sizeof(Entry::checksum))));
  record.append(bytes);
  file_.write_at(record.view(), end_);
  // The next entry goes over these bytes, which by then are whole in their file.
  end_ += record.size() - bytes.size();
}

void UndoNote::recover() {
  const Changes changes(file_, target_);
  if (changes.empty()) return;
  if (!changes.are_finished()) changes.undo();
  clear();
}

void UndoNote::undo() {
  Changes(file_, target_).undo();
  clear();
}

void UndoNote::clear() {
  file_.truncate(0);
  end_ = 0;
}

}  // namespace fanfold
