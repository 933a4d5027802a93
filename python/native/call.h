#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <functional>
#include <mutex>
#include <optional>

#include "sw/base/context.h"

namespace flitcube::python {

// Runs our code without the interpreter's lock, and stops it when a handler of signals raises.
class Caller final : public Context {
 public:
  // Call it once, from any thread.
  static void note_main_thread();

  // With the lock held. Throws what `work` throws, or else the handler's exception.
  void run(const std::function<void()>& work);
  // For `work`: waits until no other thread is in SystemC, which is not thread-safe.
  std::unique_lock<std::recursive_timed_mutex> enter_systemc() const;
  // The same, for those who cannot give up.
  static std::unique_lock<std::recursive_timed_mutex> await_systemc();

  bool is_cancelled() const override;

 private:
  using Clock = std::chrono::steady_clock;

  mutable std::atomic<bool> is_cancelled_ = false;
  // Only the main thread touches these.
  mutable Clock::time_point next_look_ = Clock::now() + kAskingInterval;
  mutable std::optional<pybind11::error_already_set> raised_;
};

}  // namespace flitcube::python
