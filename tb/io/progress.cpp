#include "tb/io/progress.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace flitcube {

Progress::Progress(std::string label, std::uint64_t total)
    : label_(std::move(label)),
      total_(total),
      next_draw_(total > 0 && isatty(STDERR_FILENO) != 0 ? 0 : ~std::uint64_t{0}) {}

Progress::~Progress() {
  if (drawn_) std::fputs("\r\033[K", stderr);
}

void Progress::update(std::uint64_t done) {
  constexpr std::size_t kWidth = 30;
  constexpr std::uint64_t kMaxDraws = 500;
  if (done < next_draw_) return;
  next_draw_ = done + total_ / kMaxDraws + 1;
  // A job that ends in a blink needs no bar.
  if (std::chrono::steady_clock::now() - start_ < std::chrono::milliseconds(200)) return;
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total_));
  fmt::print(stderr, "\r{} [{:<{}}] {:3.0f}%\033[K", label_,
             std::string(static_cast<std::size_t>(share * kWidth), '#'), kWidth, 100 * share);
  drawn_ = true;
}

}  // namespace flitcube
