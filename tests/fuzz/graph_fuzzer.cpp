#include "app/networks/graph_files.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_graph(const std::string& text) {
  const auto graph = make_file_graph("graph", read_graph(LineReader::from_text("graph", text)));
  graph->nodes_on(0, graph->route(0, graph->node_count() - 1));
}

}  // namespace flitcube
