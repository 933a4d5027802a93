#include "models/rtl/rtl_source.h"

#include <algorithm>

#include "models/config/wiring_of.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

std::vector<bool> nodes_with_rtl(const FabricOptions& options, NodeId node_count) {
  std::vector<bool> has_rtl = chosen_nodes(options.rtl_nodes, node_count);
  const std::vector<bool> recorded = chosen_nodes(options.vcd_nodes, node_count);
  const auto not_both = [](bool one, bool other) { return !one || !other; };
  if (options.vcd_internals && std::ranges::equal(has_rtl, recorded, not_both)) {
    throw InputError("none of the recorded nodes has RTL, whose inside could be recorded");
  }
  return has_rtl;
}

}  // namespace

RtlSource::RtlSource(const Topology& topology, const Config& config, const FabricOptions& options)
    : RouterSource(topology, config.router),
      in_lockstep_(config.engine == Engine::kCosim),
      has_rtl_(nodes_with_rtl(options, topology.node_count())),
      pairs_(topology.node_count()) {
  for (NodeId node = 0; node < topology.node_count(); ++node) {
    if (!has_rtl_[node] || !topology.has_router(node)) continue;
    const RouterConfig router = router_at(topology, node, config_);
    libraries_.try_emplace(router.ports, router, topology.port_count(), options);
  }
}

std::unique_ptr<RouterPins> RtlSource::make_router(const char* name, NodeId node) {
  if (!has_rtl_[node]) return RouterSource::make_router(name, node);
  const RtlLibrary& library = libraries_.at(router_at(topology_, node, config_).ports);
  if (!in_lockstep_) return std::make_unique<RtlRouter>(name, library);
  auto pair = std::make_unique<LockstepRouter>(name, library);
  pairs_[node] = pair.get();
  return pair;
}

std::optional<Mismatch> RtlSource::compare(Cycle cycle) {
  for (NodeId node = 0; node < pairs_.size(); ++node) {
    if (pairs_[node] == nullptr) continue;
    if (std::optional<Mismatch> mismatch = pairs_[node]->difference()) {
      mismatch->cycle = cycle;
      mismatch->node = node;
      return mismatch;
    }
  }
  return std::nullopt;
}

}  // namespace flitcube
