#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "sw/base/context.h"

// One line on stderr says what the program is doing, and for how long it has been. A thread of its
// own draws it, only on a terminal, so the work need not come up for air.
namespace flitcube {

// Names each phase on the line once it has lasted a moment.
class StatusContext : public Context {
 public:
  void on_begin(const WorkPhase& phase) const override;
  void on_end(const WorkPhase& phase) const override;
};

// Draws the line while it lives, and erases it at the end. `text` names the work as a whole.
class StatusLine {
 public:
  explicit StatusLine(std::string text);
  ~StatusLine();

 private:
  std::thread thread_;
};

// Erases the line, and keeps it away while the caller holds the result and writes to the terminal.
[[nodiscard]] std::unique_lock<std::mutex> hide_status_line();

// As write_file(), for a file that the user has named, and that may be the terminal.
void write_output(const std::filesystem::path& path, std::string_view content);

}  // namespace flitcube
