#include "models/pins/make_router_source.h"

#include "models/pins/router_module.h"
#include "models/rtl/rtl_source.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

class ModelSource final : public RouterSource {
 public:
  ModelSource(const RouterConfig& config, unsigned link_ports)
      : config_(config), link_ports_(link_ports) {}

  std::unique_ptr<RouterPins> make_router(const char* name, NodeId /*node*/) override {
    return std::make_unique<RouterModule>(name, config_, link_ports_);
  }

 private:
  RouterConfig config_;
  unsigned link_ports_;
};

}  // namespace

std::vector<bool> chosen_nodes(const std::vector<NodeId>& list, NodeId node_count) {
  std::vector<bool> chosen(node_count, list.empty());
  for (const NodeId node : list) {
    if (node >= node_count) throw InputError("the network has no node " + std::to_string(node));
    chosen[node] = true;
  }
  return chosen;
}

std::unique_ptr<RouterSource> make_router_source(const Topology& topology, const Config& config,
                                                 const FabricOptions& options) {
  if (config.engine != Engine::kPins) return std::make_unique<RtlSource>(topology, config, options);
  return std::make_unique<ModelSource>(config.router, topology.port_count());
}

}  // namespace flitcube
