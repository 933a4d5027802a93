#include "app/io/program_context.h"

#include "sw/base/inputs.h"
#include "sw/base/status_line.h"

namespace flitcube {
namespace {

class ProgramContext final : public StatusContext {
 public:
  void on_input(const std::filesystem::path& path) const override { note_input(path); }
};

}  // namespace

const Context& program_context() {
  static const ProgramContext context;
  return context;
}

}  // namespace flitcube
