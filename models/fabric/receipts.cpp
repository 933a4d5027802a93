#include "models/fabric/receipts.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "models/config/timing.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

Receipts::Receipts(const Topology& topology, const Config& config)
    : topology_(topology),
      link_cycles_(config.link.cycles),
      router_cycles_(config.router.stages + head_wait(config.router)),
      vnets_(config.router.vnets),
      receipts_(std::size_t{topology.node_count()} * vnets_) {}

void Receipts::on_queued(Tag tag, std::span<const Hop> route) {
  if (tag >= routes_.size()) routes_.resize(tag + 1);
  routes_[tag].assign(route.begin(), route.end());
}

void Receipts::on_delivery(Tag tag, const Delivery& delivery) {
  if (tag >= routes_.size() || routes_[tag].empty()) return;
  Receipt receipt{.target = delivery.target, .route = std::exchange(routes_[tag], {})};
  // Through the first router, and out of the last.
  receipt.trip = router_cycles_ + 1;
  unsigned cycles_per_flit = 1;
  NodeId node = delivery.source;
  for (const Hop hop : receipt.route) {
    const Channel channel{node, hop.port};
    const LinkTraits link = topology_.link_traits(channel);
    if (joins_routers(topology_, channel)) {
      receipt.trip += router_cycles_ + (link.cycles != 0 ? link.cycles : link_cycles_) +
                      link.cycles_per_flit - 1;
    }
    cycles_per_flit = std::max(cycles_per_flit, link.cycles_per_flit);
    node = topology_.reverse(channel).value().node;
  }
  const Cycle body = Cycle{delivery.flits - 1} * cycles_per_flit;
  receipt.cycles = std::max(delivery.delivered - delivery.injected, receipt.trip + body) - body;
  receipt.known_from = delivery.delivered + receipt.trip;

  // That also forgets the old ones of a source that never asks.
  known_to(delivery.source, delivery.vnet, delivery.delivered);
  std::vector<Receipt>& own = receipts_[delivery.source * vnets_ + delivery.vnet];
  const auto place = std::ranges::upper_bound(own, receipt.known_from, {}, &Receipt::known_from);
  own.insert(place, std::move(receipt));
}

std::span<const Receipt> Receipts::known_to(NodeId source, unsigned vnet, Cycle now) {
  constexpr std::ptrdiff_t kRemembered = 16;
  std::vector<Receipt>& own = receipts_[source * vnets_ + vnet];
  const std::ptrdiff_t known =
      std::ranges::upper_bound(own, now, {}, &Receipt::known_from) - own.begin();
  if (known > kRemembered) own.erase(own.begin(), own.begin() + (known - kRemembered));
  return std::span(own).first(std::min(known, kRemembered));
}

}  // namespace flitcube
