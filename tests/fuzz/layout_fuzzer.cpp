#include <cstddef>
#include <cstdint>
#include <string>

#include "tb/compaction/layout_file.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  for (const Geometry geometry : {Geometry{1, 4, 1}, Geometry{4, 3, 1}}) {
    try {
      const LayoutFile file(LineReader::from_text("layout.csv", std::string(data, data + size)));
      file.implied_topology();
      file.layout(geometry, 1);
    } catch (const InputError&) {
    }
  }
  return 0;
}
