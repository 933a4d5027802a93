#pragma once

#include <filesystem>
#include <map>
#include <string>

// Which files a run's result depends on, so that a stored result can be told from a stale one.
namespace flitcube {

// For whoever is about to open, list or look for `path`. read_file() and LineReader call it.
void note_input(const std::filesystem::path& path);

// The stamp of each path when it was first noted.
using InputStamps = std::map<std::string, std::string>;

// Collects what the process notes while it lives. Without one, noting costs nothing.
class InputRecorder {
 public:
  InputRecorder();
  InputRecorder(const InputRecorder&) = delete;
  InputRecorder& operator=(const InputRecorder&) = delete;
  ~InputRecorder();

  const InputStamps& stamps() const { return stamps_; }

 private:
  InputStamps stamps_;
};

}  // namespace flitcube
