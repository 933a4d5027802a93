#include <cstdint>
#include <string>

#include "tb/cli/settings.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  const std::string text(data, data + size);
  try {
    read_settings(LineReader::from_text("fuzz", text));
  } catch (const InputError&) {
  }
  return 0;
}
