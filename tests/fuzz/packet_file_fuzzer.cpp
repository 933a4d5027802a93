#include "app/formats/packet_file.h"
#include "sw/topology/kinds/hypercube.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_packet_file(const std::string& text) {
  LineReader lines = LineReader::from_text("fuzz", text);
  const Hypercube cube(3);
  PacketReader reader(std::move(lines), cube);
  PacketSurveyor surveyor;
  while (const auto row = reader.next()) surveyor.add(*row, reader.lines());
  surveyor.finish("fuzz");
}

}  // namespace flitcube
