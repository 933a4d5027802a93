#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace flitcube {

// Keeps other processes out, until it goes or its process dies. Its file lasts only as long.
class FileLock {
 public:
  // If another process has the lock, throws InputError with `refusal`, or without one waits.
  // Throws filesystem_error if there can be no such lock.
  explicit FileLock(std::filesystem::path path, const std::optional<std::string>& refusal = {});
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

 private:
  std::filesystem::path path_;
  int file_ = -1;
};

}  // namespace flitcube
