#include <cstddef>
#include <cstdint>
#include <string>

#include "tb/peers/noxim_table.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  try {
    LineReader lines = LineReader::from_text("fuzz", std::string(data, data + size));
    read_noxim_table(std::move(lines), 16);
  } catch (const InputError&) {
  }
  return 0;
}
