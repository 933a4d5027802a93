#include "app/formats/layout_file.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_layout(const std::string& text) {
  for (const Geometry geometry : {Geometry{1, 4, 1}, Geometry{4, 3, 1}}) {
    try {
      const LayoutFile file(LineReader::from_text("layout.csv", text));
      file.implied_topology();
      file.loads(file.layout(geometry, 1), std::nullopt);
    } catch (const InputError&) {
    }
  }
}

}  // namespace flitcube
