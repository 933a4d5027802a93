#include <cstddef>
#include <cstdint>
#include <string>

#include "sw/topology/hypercube.h"
#include "tb/send/packet_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  try {
    LineReader lines = LineReader::from_text("fuzz", std::string(data, data + size));
    const Hypercube cube(3);
    PacketReader reader(std::move(lines), cube);
    PacketSurveyor surveyor;
    while (const auto row = reader.next()) surveyor.add(*row, reader.lines());
    surveyor.finish("fuzz");
  } catch (const InputError&) {
  }
  return 0;
}
