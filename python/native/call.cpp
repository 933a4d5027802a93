#include "python/native/call.h"

#include <utility>

#include "app/terminal/program_context.h"

namespace flitcube::python {
namespace {

namespace py = pybind11;

// Python runs its handlers of signals on no other.
unsigned long main_thread = 0;
std::recursive_timed_mutex systemc;

}  // namespace

void Caller::note_main_thread() {
  main_thread =
      py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
}

void Caller::run(const std::function<void()>& work) {
  try {
    const py::gil_scoped_release unlocked;
    const LentContext lent(*this);
    work();
  } catch (const std::exception&) {
    // Ctrl-C also ends the tools that we have started, and their failure is then no news.
    if (!is_cancelled_ && PyErr_CheckSignals() != 0) throw py::error_already_set();
    if (!is_cancelled_) throw;
  }
  if (is_cancelled_.exchange(false)) throw std::exchange(raised_, std::nullopt).value();
}

std::unique_lock<std::recursive_timed_mutex> Caller::enter_systemc() const {
  std::unique_lock lock(systemc, std::defer_lock);
  while (!lock.try_lock_for(kAskingInterval)) {
    stop_if_cancelled();
  }
  return lock;
}

std::unique_lock<std::recursive_timed_mutex> Caller::await_systemc() {
  return std::unique_lock(systemc);
}

bool Caller::is_cancelled() const {
  if (is_cancelled_ || PyThread_get_thread_ident() != main_thread || Clock::now() < next_look_) {
    return is_cancelled_;
  }
  const py::gil_scoped_acquire locked;
  if (PyErr_CheckSignals() != 0) {
    raised_.emplace();
    is_cancelled_ = true;
  }
  // A busy interpreter can keep us waiting for its lock, so this leaves that a small share.
  next_look_ = Clock::now() + 5 * kAskingInterval;
  return is_cancelled_;
}

}  // namespace flitcube::python
