#include "models/pins/router_source.h"

#include <string>

#include "sw/base/input_error.h"

namespace flitcube {

std::vector<bool> chosen_nodes(const std::vector<NodeId>& list, NodeId node_count) {
  std::vector<bool> chosen(node_count, list.empty());
  for (const NodeId node : list) {
    if (node >= node_count) throw InputError("the network has no node " + std::to_string(node));
    chosen[node] = true;
  }
  return chosen;
}

}  // namespace flitcube
