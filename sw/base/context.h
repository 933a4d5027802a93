#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <utility>

namespace flitcube {

class WorkPhase;

struct Cancelled : std::runtime_error {
  Cancelled() : std::runtime_error("cancelled") {}
};

// What a caller lends to long work: it hears of the progress and of the files that are read, and
// can cancel. As it stands it does none of that.
class Context {
 public:
  virtual ~Context() = default;

  // The phase may be read, from any thread, until it ends.
  virtual void on_begin(const WorkPhase& /*phase*/) const {}
  virtual void on_end(const WorkPhase& /*phase*/) const {}
  // The result will depend on what is at `path`.
  virtual void on_input(const std::filesystem::path& /*path*/) const {}
  // Asked now and then. If so, the work throws Cancelled.
  virtual bool is_cancelled() const { return false; }

  void stop_if_cancelled() const {
    if (is_cancelled()) throw Cancelled();
  }
};

inline const Context kNoContext{};

// For those who wait: how often to ask is_cancelled().
inline constexpr std::chrono::milliseconds kAskingInterval{20};

// A piece of work that may take a while, such as `planning paths`.
class WorkPhase {
 public:
  WorkPhase(const Context& context, std::string text) : context_(context), text_(std::move(text)) {
    context_.on_begin(*this);
  }
  WorkPhase(const WorkPhase&) = delete;
  WorkPhase& operator=(const WorkPhase&) = delete;
  ~WorkPhase() { context_.on_end(*this); }

  void advance(std::uint64_t done, std::uint64_t total) {
    done_.store(done, std::memory_order_relaxed);
    total_.store(total, std::memory_order_relaxed);
    context_.stop_if_cancelled();
  }

  const std::string& text() const { return text_; }
  std::uint64_t done() const { return done_; }
  // 0 while it is not known.
  std::uint64_t total() const { return total_; }

 private:
  const Context& context_;
  std::string text_;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<std::uint64_t> total_ = 0;
};

}  // namespace flitcube
