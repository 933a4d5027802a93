#include "models/rtl/rtl_source.h"

namespace flitcube {

RtlSource::RtlSource(const Topology& topology, const Config& config, const FabricOptions& options)
    : RouterSource(config.router, topology.port_count()),
      in_lockstep_(config.engine == Engine::kCosim),
      has_rtl_(chosen_nodes(options.rtl_nodes, topology.node_count())),
      library_(config_, link_ports_, options),
      pairs_(topology.node_count()) {}

std::unique_ptr<RouterPins> RtlSource::make_router(const char* name, NodeId node) {
  if (!has_rtl_[node]) return RouterSource::make_router(name, node);
  if (!in_lockstep_) return std::make_unique<RtlRouter>(name, library_);
  auto pair = std::make_unique<LockstepRouter>(name, config_, link_ports_, library_);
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
