#include "app/batch/sweep.h"
#include "app/commands/commands.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_sweep(const std::string& text) {
  const std::vector<Command> commands = all_commands();
  const Matrix matrix = read_sweep(LineReader::from_text("fuzz", text), commands, {}).matrix;
  if (matrix.size() < 1000) matrix.arguments(matrix.points().back());
}

}  // namespace flitcube
