// libFuzzer's entry point, for the target that FLITCUBE_FUZZ names.
#include <cstdint>
#include <cstdlib>

#include "sw/base/input_error.h"
#include "tests/fuzz/targets.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const flitcube::FuzzTarget target =
      flitcube::fuzz_targets().at(std::getenv("FLITCUBE_FUZZ"));
  try {
    target(std::string(data, data + size));
  } catch (const flitcube::InputError&) {
    return 0;
  }
  return 0;
}
