#pragma once

#include <filesystem>

namespace flitcube {

// Keeps other flitcube processes out of a folder of results, until it goes or its process dies.
class FolderLock {
 public:
  // Makes the folder. Throws InputError if another process has it.
  explicit FolderLock(const std::filesystem::path& folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;
  ~FolderLock();

 private:
  std::filesystem::path path_;
  int file_ = -1;
};

}  // namespace flitcube
