#include <cstdint>
#include <string>

#include "sw/base/input_error.h"
#include "tb/io/text.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  const std::string text(data, data + size);
  try {
    if (text.starts_with("r")) parse_real(text.substr(1), "real", 0, 1);
    if (text.starts_with("c")) parse_choice(text.substr(1), "choice", {"router.vcs", "all"});
    parse_bytes(text, "bytes", 1 << 30);
  } catch (const InputError&) {
  }
  return 0;
}
