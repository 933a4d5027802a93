#pragma once

#include <chrono>
#include <csignal>

namespace flitcube {

// Holds back Ctrl-C and its like while it lives, so that its owner can leave things in order. One
// that has come meanwhile then ends the program as usual.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

  // Whether such a signal is waiting.
  bool interrupted() const;
  // Returns early for one, or if a child has ended since the last call.
  void sleep(std::chrono::milliseconds longest) const;

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace flitcube
