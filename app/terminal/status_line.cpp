#include "app/terminal/status_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <system_error>
#include <utility>
#include <vector>

#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

using StatusClock = std::chrono::steady_clock;

// Work that ends in a blink needs no mention.
constexpr std::chrono::milliseconds kStatusTick(200);

struct ShownPhase {
  const WorkPhase* phase;
  StatusClock::time_point start;
};

// The process has one terminal, so this is global.
struct StatusBoard {
  std::mutex mutex;
  std::condition_variable stopped;
  std::atomic<bool> is_ticking = false;
  // The oldest first.
  std::vector<ShownPhase> phases;
  std::string drawn;
};

StatusBoard& status_board() {
  static StatusBoard board;
  return board;
}

// A line that wrapped could not be drawn over. Its end has the time, so the start gives way.
std::string fitted_to_terminal(std::string text) {
  winsize size{};
  const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col != 0;
  const std::size_t room = (is_known ? size.ws_col : 80) - 1;
  if (text.size() > room) text.erase(0, text.size() - room);
  return text;
}

// Not through stdio, whose lock a fork could catch held.
void show_status(std::string text) {
  if (text == status_board().drawn) return;
  const std::string bytes = fmt::format("\r{}\033[K", text);
  if (write(STDERR_FILENO, bytes.data(), bytes.size()) > 0) status_board().drawn = std::move(text);
}

std::string share_bar(std::uint64_t done, std::uint64_t total, bool with_bar) {
  constexpr std::size_t kWidth = 20;
  const double share = std::min(1.0, static_cast<double>(done) / static_cast<double>(total));
  const std::string filled(static_cast<std::size_t>(share * kWidth), '#');
  return fmt::format("{} {}%", with_bar ? fmt::format(" [{:<{}}]", filled, kWidth) : "",
                     static_cast<int>(100 * share));
}

// Such as `jobs [#####     ] 25%, moving images 80%, 12 s`.
std::string describe_phases(const std::string& whole, StatusClock::time_point first) {
  const StatusClock::time_point now = StatusClock::now();
  std::vector<std::string> parts;
  bool has_bar = false;
  for (const auto& [phase, start] : status_board().phases) {
    if (now - start < kStatusTick) break;
    std::string& part = parts.emplace_back(phase->text());
    const std::uint64_t total = phase->total();
    if (total != 0) part += share_bar(phase->done(), total, !std::exchange(has_bar, true));
  }
  return fmt::format("{}, {} s", parts.empty() ? whole : joined(parts, ", "),
                     (now - first) / std::chrono::seconds(1));
}

void draw_until_stopped(const std::string& whole) {
  const StatusClock::time_point start = StatusClock::now();
  StatusBoard& board = status_board();
  std::unique_lock lock(board.mutex);
  while (!board.stopped.wait_for(lock, kStatusTick, [&] { return !board.is_ticking; })) {
    show_status(fitted_to_terminal(describe_phases(whole, start)));
  }
}

}  // namespace

void StatusContext::on_begin(const WorkPhase& phase) const {
  if (!status_board().is_ticking) return;
  const std::lock_guard lock(status_board().mutex);
  status_board().phases.push_back({&phase, StatusClock::now()});
}

void StatusContext::on_end(const WorkPhase& phase) const {
  if (!status_board().is_ticking) return;
  const std::lock_guard lock(status_board().mutex);
  std::erase_if(status_board().phases, [&](ShownPhase shown) { return shown.phase == &phase; });
}

StatusLine::StatusLine(std::string text) {
  if (isatty(STDERR_FILENO) == 0 || status_board().is_ticking.exchange(true)) return;
  // The thread inherits the mask: signals are for the one that does the work.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  try {
    thread_ = std::thread(draw_until_stopped, std::move(text));
  } catch (const std::system_error&) {
    // At a limit on threads, the work goes on unseen.
    status_board().is_ticking = false;
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

StatusLine::~StatusLine() {
  if (!thread_.joinable()) return;
  {
    const auto hidden = hide_status_line();
    status_board().is_ticking = false;
    status_board().phases.clear();
  }
  status_board().stopped.notify_all();
  thread_.join();
}

std::unique_lock<std::mutex> hide_status_line() {
  std::unique_lock lock(status_board().mutex);
  show_status("");
  return lock;
}

void write_output(const std::filesystem::path& path, std::string_view content) {
  std::unique_lock<std::mutex> hidden;
  std::error_code is_absent;
  if (is_character_file(path, is_absent)) hidden = hide_status_line();
  write_file(path, content);
}

}  // namespace flitcube
