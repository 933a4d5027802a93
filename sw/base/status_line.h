#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

// One line on stderr says what the program is doing, and for how long it has been. A thread of its
// own draws it, only on a terminal, so the work need not come up for air.
namespace flitcube {

// A piece of work, named on the line once it has lasted a moment. Without a StatusLine on a
// terminal it does nothing, so any code may declare one.
class StatusPhase {
 public:
  explicit StatusPhase(std::string_view text);
  StatusPhase(const StatusPhase&) = delete;
  StatusPhase& operator=(const StatusPhase&) = delete;
  ~StatusPhase();

  bool is_shown() const { return is_shown_; }
  // Cheap enough for an inner loop.
  void advance(std::uint64_t done, std::uint64_t total) {
    done_.store(done, std::memory_order_relaxed);
    total_.store(total, std::memory_order_relaxed);
  }

 private:
  friend class StatusTicker;

  bool is_shown_;
  std::string text_;
  std::chrono::steady_clock::time_point start_;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> total_ = 0;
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
