#include "tb/checkers/deadlock.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "models/router/vc_picker.h"

namespace flitcube {

// In a deadlock every way forward is held by a packet that waits too, so any walk meets itself.
std::vector<Link> find_deadlock(const Topology& topology, const RouterConfig& router,
                                const std::vector<Wait>& waits) {
  std::map<std::tuple<NodeId, Port, unsigned>, std::size_t> by_lane;
  for (std::size_t index = 0; index < waits.size(); ++index) {
    by_lane[{waits[index].holds.node, waits[index].holds.port, waits[index].vc}] = index;
  }
  const auto awaited = [&](const Wait& wait) {
    const VcMask allowed = allowed_vcs(router, wait.vc_class, wait.vc);
    for (unsigned vc = 0; vc < router.all_vcs(); ++vc) {
      const auto found = by_lane.find({wait.wants.node, wait.wants.port, vc});
      if (has_vc(allowed, vc) && found != by_lane.end()) return found->second;
    }
    return waits.size();
  };

  std::vector<bool> seen(waits.size());
  for (std::size_t start = 0; start < waits.size(); ++start) {
    std::vector<std::size_t> walk;
    std::size_t at = start;
    for (; at < waits.size() && !seen[at]; at = awaited(waits[at])) {
      seen[at] = true;
      walk.push_back(at);
    }
    std::vector<Link> cycle;
    for (auto step = std::find(walk.begin(), walk.end(), at); step != walk.end(); ++step) {
      const Channel held = waits[*step].holds;
      cycle.push_back({held.node, topology.reverse(held).value().node});
    }
    if (!cycle.empty()) return cycle;
  }
  return {};
}

}  // namespace flitcube
