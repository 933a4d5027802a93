#include <cstdint>
#include <string>

#include "tb/batch/sweep.h"
#include "tb/commands/commands.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  const std::string text(data, data + size);
  try {
    const std::vector<Command> commands = all_commands();
    const Matrix matrix = read_sweep(LineReader::from_text("fuzz", text), commands, {}).matrix;
    if (matrix.size() < 1000) matrix.arguments(matrix.points().back());
  } catch (const InputError&) {
  }
  return 0;
}
