#include "tb/workloads/traffic/packet_maker.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "tb/experiment/routing_for.h"
#include "tb/workloads/traffic/sources.h"

namespace flitcube {
namespace {

void require_packet_fits(const Config& config, std::uint32_t flits) {
  if (flits <= config.packet_limit_flits()) return;
  throw InputError(fmt::format(
      "a packet of {} flits is longer than the {} that {} allows{}: raise that or shorten the "
      "packets",
      flits, config.packet_limit_flits(), config.packet_limit_key(),
      config.packet_limit_flits() == config.node.max_packet_flits ? "" : " under this switching"));
}

std::uint8_t vnet_of(const TrafficSpec& spec, bool of_replies) {
  return of_replies ? spec.reply_vnet.value_or(spec.vnet) : spec.vnet;
}

}  // namespace

PacketMaker::PacketMaker(const Fabric& fabric, const TrafficSpec& spec, Random random,
                         bool of_replies)
    : topology_(fabric.topology()),
      format_(fabric.format()),
      spec_(spec),
      random_(random),
      vnet_(vnet_of(spec, of_replies)),
      routing_(routing_of(fabric, spec, of_replies)) {
  for (const PacketKind& kind : spec.kinds) {
    require_packet_fits(fabric.config(), std::max(kind.flits, kind.reply_flits));
    total_weight_ += kind.weight;
  }
}

unsigned PacketMaker::draw_among_kinds() {
  const auto last = static_cast<unsigned>(spec_.kinds.size() - 1);
  double draw = random_.unit() * total_weight_;
  for (unsigned kind = 0; kind < last; ++kind) {
    draw -= spec_.kinds[kind].weight;
    if (draw < 0) return kind;
  }
  return last;
}

const Route& PacketMaker::find_route(NodeId source, NodeId target) {
  Random before = random_;
  route_.clear();
  routing_->append_route(source, target, random_, route_);
  if (const unsigned ways = spread_.ways(source, route_); ways > 1) {
    spread_.take(random_.below(ways), source, route_);
  }

  const std::uint64_t pairs = std::uint64_t{endpoints_} * endpoints_;
  if (++routes_found_ == pairs / 4 && endpoints_ <= KnownRoutes::kMostEndpoints) {
    const Routing::Legs legs = routing_->legs();
    if (legs == Routing::Legs::kOne || legs == Routing::Legs::kPlanned) known_.emplace(endpoints_);
  }
  // A route that took a draw must take one each time.
  if (known_ && before.next() == Random(random_).next()) known_->add(source, target, route_);
  return route_;
}

MeanSize mean_size(const Fabric& fabric, const TrafficSpec& spec) {
  constexpr unsigned kSamples = 4096;
  PacketMaker maker(fabric, spec, Random(fabric.config().seed, kSampleStream));
  const Sources senders(fabric.topology(), spec);
  const PacketFormat& format = fabric.format();
  MeanSize growth;
  const auto add_growth = [&](NodeId from, NodeId to, PacketLength length) {
    const Packet packet = maker.make(from, to, length);
    growth.flits += maker.flits_of(packet) - length.flits;
    growth.payload_bytes -= length.payload_bytes(format, 0) -
                            length.payload_bytes(format, maker.header_hops(from, packet.route));
  };
  for (unsigned sample = 0; sample < kSamples; ++sample) {
    const auto [source, target] = senders.sample(maker.random());
    const PacketKind& kind = spec.kinds[maker.draw_kind()];
    add_growth(source, target, kind.length(false));
    if (kind.reply_flits > 0) add_growth(target, source, kind.length(true));
  }
  double total_weight = 0;
  for (const PacketKind& kind : spec.kinds) total_weight += kind.weight;
  double bytes = 0;
  for (const PacketKind& kind : spec.kinds) {
    for (const bool of_reply : {false, true}) {
      bytes += kind.weight / total_weight * kind.length(of_reply).payload_bytes(format, 0);
    }
  }
  return {mean_flits(spec.kinds) + growth.flits / kSamples,
          bytes + growth.payload_bytes / kSamples};
}

std::shared_ptr<const Routing> routing_of(const Fabric& fabric, const TrafficSpec& spec,
                                          bool of_replies) {
  if (spec.own_routing) return spec.own_routing;
  return routing_for(fabric, spec.routing.empty() ? kDefaultRouting : spec.routing, spec.route_memo,
                     of_replies && spec.reply_vc_class ? spec.reply_vc_class : spec.vc_class,
                     vnet_of(spec, of_replies));
}

}  // namespace flitcube
