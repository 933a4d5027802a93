#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "models/fabric/fabric.h"
#include "sw/base/random.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/parallel_links.h"
#include "tb/workloads/traffic/known_routes.h"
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
  unsigned draw_kind() { return has_kinds_ ? draw_among_kinds() : 0; }
  // The packet's route is valid until the next call.
  Packet make(NodeId source, NodeId target, PacketLength length) {
    const auto known = known_ ? known_->find(source, target) : std::nullopt;
    const std::span<const Hop> route = known ? *known : find_route(source, target);
    const unsigned header = format_.header_flits(header_hops(source, route));
    return {.source = source,
            .target = target,
            .route = route,
            .payload_flits = length.payload_flits(header),
            .vnet = vnet_};
  }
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
  [[gnu::noinline]] unsigned draw_among_kinds();
  [[gnu::noinline]] const Route& find_route(NodeId source, NodeId target);

  const Topology& topology_;
  NodeId endpoints_ = topology_.endpoint_count();
  bool has_switches_ = endpoints_ < topology_.node_count();
  PacketFormat format_;
  const TrafficSpec& spec_;
  Random random_;
  std::uint8_t vnet_;
  std::shared_ptr<const Routing> routing_;
  LinkSpread spread_{topology_};
  bool has_kinds_ = spec_.kinds.size() > 1;
  double total_weight_ = 0;
  Route route_;
  // Only once the run has lasted long enough for it to pay.
  std::optional<KnownRoutes> known_;
  std::uint64_t routes_found_ = 0;
};

// Of a request and its reply together. It turns a rate in bytes into flits, and that into packets.
// A header's length depends on its route, so what headers take is estimated from a sample of
// routes.
struct MeanSize {
  double flits = 0;
  double payload_bytes = 0;
};
MeanSize mean_size(const Fabric& fabric, const TrafficSpec& spec);

// The spec's own routing, or else its policy.
std::shared_ptr<const Routing> routing_of(const Fabric& fabric, const TrafficSpec& spec,
                                          bool of_replies = false);

}  // namespace flitcube
