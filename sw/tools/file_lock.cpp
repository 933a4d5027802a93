#include "sw/tools/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "sw/base/input_error.h"

namespace flitcube {

FileLock::FileLock(std::filesystem::path path, const std::optional<std::string>& refusal)
    : path_(std::move(path)) {
  // The last owner may remove the file between our opening and locking it.
  for (struct stat status{};; close(file_)) {
    // Tools inherit a lock that is waited for, so one that outlives a killed flitcube still keeps
    // others out. Where others are refused, it must not.
    file_ = open(path_.c_str(), O_RDWR | O_CREAT | (refusal ? O_CLOEXEC : 0), 0666);
    if (file_ < 0 || flock(file_, LOCK_EX | (refusal ? LOCK_NB : 0)) != 0) {
      const std::error_code cause(errno, std::generic_category());
      const bool is_taken = cause == std::errc::operation_would_block;
      // A file system with no locks is no reason to refuse.
      if (file_ >= 0 && refusal && !is_taken) return;
      close(file_);
      if (refusal && is_taken) throw InputError(*refusal);
      throw std::filesystem::filesystem_error("lock", cause);
    }
    if (fstat(file_, &status) != 0 || status.st_nlink != 0) return;
  }
}

FileLock::~FileLock() {
  unlink(path_.c_str());
  flock(file_, LOCK_UN);
  close(file_);
}

}  // namespace flitcube
