#include "models/pins/router_source.h"

#include <string>

#include "models/config/wiring_of.h"
#include "models/pins/gated_router.h"
#include "sw/base/input_error.h"

namespace flitcube {

std::unique_ptr<RouterPins> RouterSource::make_router(const char* name, NodeId node) {
  return std::make_unique<GatedRouter>(name, router_at(topology_, node, config_),
                                       topology_.port_count(), has_ports_);
}

std::vector<bool> chosen_nodes(const std::vector<NodeId>& list, NodeId node_count) {
  std::vector<bool> chosen(node_count, list.empty());
  for (const NodeId node : list) {
    if (node >= node_count) throw InputError("the network has no node " + std::to_string(node));
    chosen[node] = true;
  }
  return chosen;
}

}  // namespace flitcube
