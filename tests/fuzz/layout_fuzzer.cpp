#include "app/formats/layout_file.h"
#include "sw/topology/make_topology.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_layout(const std::string& text) {
  for (const char* name : {"cube:4", "bh:4,3,2"}) {
    const auto network = make_topology(name);
    try {
      const LayoutFile file(LineReader::from_text("layout.csv", text));
      file.implied_topology();
      file.neighbours(*network, file.layout(network->geometry().value(), 1), std::nullopt, 1);
    } catch (const InputError&) {
    }
  }
}

}  // namespace flitcube
