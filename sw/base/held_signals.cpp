#include "sw/base/held_signals.h"

#include <algorithm>
#include <array>

namespace flitcube {
namespace {

constexpr std::array kEndingSignals{SIGINT, SIGTERM, SIGHUP, SIGXFSZ};

}  // namespace

HeldSignals::HeldSignals() {
  sigemptyset(&held_);
  sigaddset(&held_, SIGCHLD);
  for (const int signal : kEndingSignals) {
    // Under nohup, a hang-up is to change nothing.
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&held_, signal);
  }
  pthread_sigmask(SIG_BLOCK, &held_, &before_);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

bool HeldSignals::interrupted() const {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(kEndingSignals, [&](int signal) {
    return sigismember(&pending, signal) == 1 && sigismember(&held_, signal) == 1;
  });
}

void HeldSignals::sleep(std::chrono::milliseconds longest) const {
  const timespec limit{longest.count() / 1000, longest.count() % 1000 * 1'000'000};
  const int signal = sigtimedwait(&held_, nullptr, &limit);
  // Waiting has used it up.
  if (signal > 0 && signal != SIGCHLD) raise(signal);
}

}  // namespace flitcube
