#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "models/fabric/fabric.h"
#include "sw/base/random.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/parallel_links.h"
#include "tb/workloads/traffic/traffic_spec.h"

namespace flitcube {

// Of the seed; other users of a fabric's seed keep to low numbers.
enum TrafficStream : std::uint64_t {
  kArrivalStream = 0x7472'6166'0000,
  kRequestStream,
  kReplyStream,
  kSampleStream,
};

// Chooses each packet's kind and route.
class PacketMaker {
 public:
  // Both must outlive the maker. Throws InputError if the fabric cannot carry what `spec` asks.
  PacketMaker(const Fabric& fabric, const TrafficSpec& spec, Random random,
              bool of_replies = false);

  // For the targets too.
  Random& random() { return random_; }
  // An index into TrafficSpec::kinds.
  unsigned draw_kind();
  // The packet's route is valid until the next call.
  Packet make(NodeId source, NodeId target, PacketLength length);
  std::uint32_t flits_of(const Packet& packet) const {
    return format_.header_flits(header_hops(packet.source, packet.route)) + packet.payload_flits;
  }
  // The hops that a packet's header names.
  std::size_t header_hops(NodeId source, std::span<const Hop> route) const {
    return has_switches_ ? hops_in_header(topology_, source, route).size()
                         : PacketFormat::fields_of(route);
  }
  std::size_t header_hops(const Delivery& delivery) const {
    if (delivery.is_adaptive) return 0;
    return delivery.hops + (has_switches_ && !topology_.has_router(delivery.target) ? 1 : 0);
  }

 private:
  const Topology& topology_;
  bool has_switches_ = topology_.endpoint_count() < topology_.node_count();
  PacketFormat format_;
  const TrafficSpec& spec_;
  Random random_;
  std::uint8_t vnet_;
  std::shared_ptr<const Routing> routing_;
  LinkSpread spread_{topology_};
  double total_weight_ = 0;
  Route route_;
};

// Of a request and its reply together. What their headers take is estimated from a sample.
struct MeanSize {
  double flits = 0;
  double payload_bytes = 0;
};
MeanSize mean_size(const Fabric& fabric, const TrafficSpec& spec);

// The spec's own routing, or else its policy.
std::shared_ptr<const Routing> routing_of(const Fabric& fabric, const TrafficSpec& spec,
                                          bool of_replies = false);

}  // namespace flitcube
