#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "models/config/timing.h"
#include "models/fabric/fabric.h"
#include "sw/topology/channel_table.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

// The loop is the way by which a packet returns to its own source.
enum class ChannelKind : std::uint8_t { kLink, kInjection, kEjection, kLoop };

// The most flits a cycle that a channel can carry, and why.
struct Capacity {
  enum class Limit : std::uint8_t { kClock, kNarrowLink, kCreditLoop, kEjectStall };

  double flits = 1;
  Limit limit = Limit::kClock;
};

// Every channel that a flit can cross. Those of a node are numbered: its links, its injection
// channels, its ejection channels, its loop. The link of an endpoint without a router counts as
// that endpoint's first injection and ejection channel.
class FabricChannels {
 public:
  // `fabric` must outlive this.
  explicit FabricChannels(const Fabric& fabric);

  const Fabric& fabric() const { return fabric_; }
  const ChannelTable& wiring() const { return wiring_; }
  bool has_plugs() const { return has_plugs_; }
  unsigned per_node() const { return links_ + 2 * locals_ + 1; }
  std::size_t count() const { return std::size_t{wiring_.node_count()} * per_node(); }
  ChannelKind kind(unsigned channel) const {
    if (channel < links_) return ChannelKind::kLink;
    if (channel < links_ + locals_) return ChannelKind::kInjection;
    return channel + 1 < per_node() ? ChannelKind::kEjection : ChannelKind::kLoop;
  }
  // Among the node's channels of its kind.
  Port port(unsigned channel) const;

  // Calls `visit(node, channel, class, links behind)` along a route. The last counts the channel
  // itself, and so says how much of the header is spent.
  template <typename Visit>
  void for_each_on(NodeId source, std::span<const Hop> route, Visit visit) const {
    if (route.empty() && has_loops_) return visit(source, per_node() - 1, VcClass::kFirst, 0U);
    const NodeConfig& node = fabric_.config().node;
    Channel entry{source};
    if (is_plugged(source)) {
      route = hops_in_header(fabric_.topology(), source, route);
      visit(source, links_,
            node.injection_class(route.size() > 1 ? route[0].vc_class : VcClass::kAny), 0U);
      if (!route.empty()) entry = wiring_.reverse({source, 0}).value();
    } else {
      const Hop first = route.empty() ? Hop{0, VcClass::kFirst} : route[0];
      visit(source, links_ + first.port % locals_, node.injection_class(first.vc_class), 0U);
    }
    unsigned behind = 0;
    for (const Hop hop : route) {
      const ChannelId link = wiring_.id(entry.node, hop.port);
      ++behind;
      if (!is_plugged(wiring_.far_node(link))) {
        visit(entry.node, unsigned{hop.port}, hop.vc_class, behind);
      }
      entry = {wiring_.far_node(link), wiring_.far_port(link)};
    }
    visit(entry.node, links_ + locals_ + entry.port % locals_, VcClass::kAny, behind);
  }

  // Over `lanes` of its virtual channels. The credit loops of a changed router are not known, and
  // do not count.
  Capacity capacity(NodeId node, unsigned channel, unsigned lanes) const;

 private:
  bool is_plugged(NodeId node) const { return has_plugs_ && !fabric_.topology().has_router(node); }

  const Fabric& fabric_;
  ChannelTable wiring_;
  unsigned links_;
  unsigned locals_;
  bool has_plugs_ = false;
  bool has_loops_;
  bool knows_credit_loops_;
  CreditLoops loops_;
};

}  // namespace flitcube
