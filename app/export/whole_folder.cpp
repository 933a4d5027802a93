#include "app/export/whole_folder.h"

#include <list>
#include <vector>

#include "sw/base/files.h"
#include "sw/base/held_signals.h"

namespace flitcube {
namespace {

namespace fs = std::filesystem;

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

// Files and empty folders that are removed at the end, newest first, unless they are kept.
class NewPaths {
 public:
  NewPaths() = default;
  NewPaths(const NewPaths&) = delete;
  NewPaths& operator=(const NewPaths&) = delete;
  ~NewPaths() {
    std::error_code error;
    for (; !paths_.empty(); paths_.pop_back()) fs::remove(paths_.back(), error);
  }

  // Before it is made. Its folders are new too, as far as they are missing.
  void add(const fs::path& path) {
    if (path.empty() || is_there(path)) return;
    add(path.parent_path());
    paths_.push_back(path);
  }
  void keep() { paths_.clear(); }

 private:
  std::vector<fs::path> paths_;
};

}  // namespace

void write_all_or_none(const SourceFiles& files, const fs::path& folder) {
  const HeldSignals held;
  NewPaths made;
  std::list<Draft> drafts;
  for (const auto& [name, text] : files) {
    const fs::path path = folder / name;
    made.add(path);
    make_folder(path.parent_path());
    require_writable(path);
    // A new name may yet find the disk full, and can be taken back. An old one needs no room.
    drafts.emplace(is_there(path) ? drafts.end() : drafts.begin(), path, text);
  }
  for (const Draft& draft : drafts) draft.commit();
  made.keep();
}

}  // namespace flitcube
