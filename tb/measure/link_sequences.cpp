#include "tb/measure/link_sequences.h"

#include <algorithm>

#include "sw/base/random.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/link_timing.h"

namespace flitcube {
namespace {

// Past this many, sequences that differ only in their order share a number.
constexpr std::size_t kMostOrderedSequences = 1 << 18;
constexpr unsigned kRates = kMaxCyclesPerFlit + 1;
// Above a link's traits. Sorted by these, the links of endpoints without a router stay at the ends.
constexpr std::uint32_t kFromRouter = 1 << 30;
constexpr std::uint32_t kToNoRouter = 1 << 29;

std::uint64_t packet_key(std::uint64_t label, NodeId source, NodeId target, std::size_t hops) {
  return scramble(scramble(label) + hops) + (std::uint64_t{source} << 32 | target);
}

}  // namespace

void LinkSequences::on_sent(const Packet& packet) {
  links_.clear();
  NodeId node = packet.source;
  for (const Hop hop : packet.route) {
    const LinkTraits link = topology_.link_traits({node, hop.port});
    const NodeId far = topology_.reverse({node, hop.port}).value().node;
    links_.push_back(link.cycles * kRates + link.cycles_per_flit +
                     (topology_.has_router(node) ? kFromRouter : 0) +
                     (topology_.has_router(far) ? 0 : kToNoRouter));
    node = far;
  }
  if (steps_.size() > kMostOrderedSequences) std::ranges::sort(links_);
  Id id = 0;
  for (const std::uint32_t link : links_) {
    const auto [entry, is_new] = ids_.try_emplace(std::uint64_t{id} << 32 | link, steps_.size());
    if (is_new) steps_.push_back({id, link});
    id = entry->second;
  }
  const std::size_t hops =
      hops_between_routers(topology_, packet.source, packet.target, links_.size());
  under_way_.emplace(packet_key(packet.label, packet.source, packet.target, hops), id);
}

LinkSequences::Id LinkSequences::on_delivered(const Delivery& delivery) {
  const auto key = packet_key(delivery.label, delivery.source, delivery.target, delivery.hops);
  return under_way_.extract(key).mapped();
}

Way LinkSequences::way_of(Id id) const {
  std::size_t hop = 0;
  for (Id rest = id; rest != 0; rest = steps_[rest].before) ++hop;
  Way way = any_way(hop, topology_.port_count());
  for (Stop& stop : way) stop.has_rtl = false;
  for (; hop-- > 0; id = steps_[id].before) {
    const std::uint32_t link = steps_[id].link;
    way[hop].cycles = link % kToNoRouter / kRates;
    way[hop].cycles_per_flit = link % kRates;
    way[hop].has_router = (link & kFromRouter) != 0;
    if ((link & kToNoRouter) != 0) way.back().has_router = false;
  }
  return way;
}

}  // namespace flitcube
