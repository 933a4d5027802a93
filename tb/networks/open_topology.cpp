#include "tb/networks/open_topology.h"

#include "sw/base/input_error.h"
#include "sw/topology/make_topology.h"

namespace flitcube {

std::unique_ptr<Topology> open_topology(const std::string& name,
                                        const std::vector<std::string>& failed_links) {
  if (!failed_links.empty()) throw InputError("failed links are not supported yet");
  return make_topology(name);
}

}  // namespace flitcube
