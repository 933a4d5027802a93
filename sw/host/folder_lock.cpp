#include "sw/host/folder_lock.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "sw/base/files.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

bool is_unlinked(int file) {
  struct stat status {};
  return fstat(file, &status) == 0 && status.st_nlink == 0;
}

}  // namespace

// The lock is on a file, since over NFS one on the folder would not reach other hosts.
FolderLock::FolderLock(const std::filesystem::path& folder) : path_(folder / ".lock") {
  make_folder(folder);
  // The last owner may remove the file between our opening and locking it.
  do {
    if (file_ >= 0) close(file_);
    file_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file_ < 0) {
      throw InputError(
          fmt::format("cannot write in {}: {}", folder.string(), std::strerror(errno)));
    }
    // Any other error says that the file system has no locks, which is no reason to stop.
    if (flock(file_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(file_);
      throw InputError(
          fmt::format("{} is in use by another sweep or regression that is still running; wait for "
                      "it, or give another --out",
                      folder.string()));
    }
  } while (is_unlinked(file_));
}

FolderLock::~FolderLock() {
  unlink(path_.c_str());
  close(file_);
}

}  // namespace flitcube
