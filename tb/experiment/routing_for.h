#pragma once

#include <memory>
#include <optional>
#include <string_view>

#include "models/fabric/fabric.h"
#include "sw/routing/routing.h"

namespace flitcube {

// The policy of that name, for sources that see no traffic.
inline std::unique_ptr<Routing> idle_routing(const Topology& topology, const Config& config,
                                             std::string_view name, const RouteMemo& memo,
                                             const Context& context) {
  return routing_policy(name).make({.topology = topology,
                                    .vcs = config.router.vcs,
                                    .link_cycles = config.link.cycles,
                                    .memo = memo,
                                    .caller = &context});
}

// The policy of that name, shown what the sources of `fabric` can see of one virtual network.
// `fabric` must outlive it.
inline std::unique_ptr<Routing> routing_for(const Fabric& fabric, std::string_view name,
                                            const RouteMemo& memo,
                                            std::optional<VcClass> vc_class = std::nullopt,
                                            unsigned vnet = 0) {
  const Config& config = fabric.config();
  return routing_policy(name).make(
      {fabric.topology(), config.router.vcs, vc_class, config.link.cycles,
       [&fabric, vnet](Channel first_hop) { return fabric.send_queue(first_hop, vnet); }, memo,
       fabric.options().context,
       config.router.adaptive ? std::optional(fabric.format().most_adaptive_hops()) : std::nullopt,
       [&fabric, vnet](NodeId source) { return fabric.receipts(source, vnet); }});
}

}  // namespace flitcube
