#include <cstddef>
#include <cstdint>
#include <string>

#include "tb/peers/booksim_study.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  try {
    LineReader lines = LineReader::from_text("fuzz", std::string(data, data + size));
    const BookSimStudy study = read_booksim(std::move(lines));
    if (study.grid) study.pattern(*study.grid);
  } catch (const InputError&) {
  }
  return 0;
}
