#include <cstdint>
#include <string>

#include "tb/commands/commands.h"
#include "tb/regress/suite.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  const std::string text(data, data + size);
  try {
    read_suite(LineReader::from_text("fuzz", text), all_commands(), {});
  } catch (const InputError&) {
  }
  return 0;
}
