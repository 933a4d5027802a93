#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "sw/base/context.h"
#include "sw/base/inputs.h"

// One line on stderr says what the program is doing, and for how long it has been. A thread of its
// own draws it, only on a terminal, so the work need not come up for air.
namespace flitcube {

// Names each phase on the line once it has lasted a moment.
class StatusContext : public Context {
 public:
  void on_begin(const WorkPhase& phase) const override;
  void on_end(const WorkPhase& phase) const override;
  void on_input(const std::filesystem::path& path) const override { note_input(path); }
};

inline const StatusContext kStatusContext{};

// Without a StatusLine on a terminal it does nothing, so any code may declare one.
class StatusPhase : public WorkPhase {
 public:
  explicit StatusPhase(std::string_view text) : WorkPhase(kStatusContext, std::string(text)) {}
};

// Draws the line while it lives, unless another already does, and erases it at the end.
class StatusTicker {
 public:
  StatusTicker();
  ~StatusTicker();

 private:
  static void draw_until_stopped();
  static std::string describe_phases();

  std::thread thread_;
};

// A phase that is shown whether or not it is part of another.
class StatusLine {
 public:
  explicit StatusLine(std::string_view text) : phase_(text) {}

 private:
  StatusTicker ticker_;
  StatusPhase phase_;
};

// Erases the line, and keeps it away while the caller holds the result and writes to the terminal.
[[nodiscard]] std::unique_lock<std::mutex> hide_status_line();

}  // namespace flitcube
