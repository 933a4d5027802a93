#include <cstddef>
#include <cstdint>
#include <string>

#include "sw/base/input_error.h"
#include "tb/networks/graph_files.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  try {
    const auto graph = make_graph(
        "graph", read_graph(LineReader::from_text("graph", std::string(data, data + size))));
    graph->nodes_on(0, graph->route(0, graph->node_count() - 1));
  } catch (const InputError&) {
  }
  return 0;
}
