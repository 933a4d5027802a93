#include "app/io/progress_bar.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <memory>
#include <utility>

namespace flitcube {
namespace {

class ProgressBar {
 public:
  explicit ProgressBar(std::string label) : label_(std::move(label)) {}
  ~ProgressBar() {
    if (drawn_) std::fputs("\r\033[K", stderr);
  }

  void update(std::uint64_t done, std::uint64_t total) {
    constexpr std::size_t kWidth = 30;
    constexpr std::uint64_t kMaxDraws = 500;
    // `done` falls when the next run of a series starts.
    if (total == 0 || (done >= shown_ && done - shown_ <= total / kMaxDraws)) return;
    shown_ = done;
    // A job that ends in a blink needs no bar.
    if (std::chrono::steady_clock::now() - start_ < std::chrono::milliseconds(200)) return;
    const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total));
    fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%\033[K", label_,
               std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth, 100 * share);
    drawn_ = true;
  }

 private:
  std::string label_;
  std::uint64_t shown_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  bool drawn_ = false;
};

}  // namespace

Progress progress_bar(std::string label) {
  if (isatty(STDERR_FILENO) == 0) return ignore_progress;
  return [bar = std::make_shared<ProgressBar>(std::move(label))](
             std::uint64_t done, std::uint64_t total) { bar->update(done, total); };
}

}  // namespace flitcube
