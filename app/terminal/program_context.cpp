#include "app/terminal/program_context.h"

#include <mutex>
#include <optional>
#include <utility>

#include "app/terminal/status_line.h"
#include "sw/base/digest.h"

namespace flitcube {
namespace {

std::optional<InputStamps> recorded_inputs;
thread_local const Context* lent_context = nullptr;

class ProgramContext final : public StatusContext {
 public:
  void on_input(const std::filesystem::path& path) const override {
    const std::lock_guard lock(mutex_);
    if (!recorded_inputs || recorded_inputs->contains(path)) return;
    recorded_inputs->emplace(path, content_stamp(path));
  }

 private:
  mutable std::mutex mutex_;
};

}  // namespace

const Context& program_context() {
  static const ProgramContext context;
  return lent_context != nullptr ? *lent_context : context;
}

LentContext::LentContext(const Context& context) : outer_(std::exchange(lent_context, &context)) {}
LentContext::~LentContext() { lent_context = outer_; }

const InputStamps& record_inputs() { return recorded_inputs.emplace(); }

}  // namespace flitcube
