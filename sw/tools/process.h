#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sw/base/context.h"

namespace flitcube {

struct ProgramResult {
  // The exit status, or 128 plus the signal that ended the program.
  int status = 0;
  std::string out;
  std::string err;
};

// A running program, started without a shell, whose output is kept. It does not outlive its owner.
class Process {
 public:
  // `words[0]` is looked up in PATH; status 127 says that it could not be started. An empty
  // `folder` is the current one. Its stdin is a file that holds `input`.
  explicit Process(std::vector<std::string> words, const std::filesystem::path& folder = {},
                   std::string_view input = {});
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  bool has_ended() const;
  // Throws Cancelled if `context` asks for that meanwhile.
  ProgramResult wait(const Context& context = kNoContext);

 private:
  int out_;
  int err_;
  pid_t id_;
};

}  // namespace flitcube
