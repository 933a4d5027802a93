#include "tb/traffic/packet_maker.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "tb/base/routing_for.h"

namespace flitcube {
namespace {

void require_packet_fits(const Config& config, std::uint32_t flits) {
  if (flits <= config.packet_limit_flits()) return;
  throw InputError(fmt::format(
      "a packet of {} flits is longer than {}, {}: raise that or shorten the packets", flits,
      config.node.max_packet_flits != 0
          ? "node.max_packet_flits"
          : "router.buffer_flits, which must hold a whole packet under this switching",
      config.packet_limit_flits()));
}

}  // namespace

PacketMaker::PacketMaker(const Fabric& fabric, const TrafficSpec& spec, Random random,
                         std::optional<VcClass> vc_class)
    : topology_(fabric.topology()),
      format_(fabric.format()),
      spec_(spec),
      random_(random),
      routing_(spec.own_routing) {
  if (!routing_) routing_ = routing_for(fabric, spec.routing, vc_class ? vc_class : spec.vc_class);
  for (const PacketKind& kind : spec.kinds) {
    require_packet_fits(fabric.config(), std::max(kind.flits, kind.reply_flits));
    total_weight_ += kind.weight;
  }
}

std::optional<NodeId> PacketMaker::target_of(const Arrival& arrival) {
  constexpr unsigned kMaxDraws = 32;
  if (arrival.target) return arrival.target;
  if (spec_.absent.empty()) return spec_.pattern.draw(arrival.source, random_);
  for (unsigned draw = 0; draw < kMaxDraws && !spec_.absent[arrival.source]; ++draw) {
    const NodeId target = spec_.pattern.draw(arrival.source, random_);
    if (!spec_.absent[target]) return target;
  }
  return std::nullopt;
}

unsigned PacketMaker::draw_kind() {
  const auto last = static_cast<unsigned>(spec_.kinds.size() - 1);
  if (last == 0) return 0;
  double draw = random_.unit() * total_weight_;
  for (unsigned kind = 0; kind < last; ++kind) {
    draw -= spec_.kinds[kind].weight;
    if (draw < 0) return kind;
  }
  return last;
}

Packet PacketMaker::make(NodeId source, NodeId target, std::uint32_t flits) {
  route_.clear();
  routing_->append_route(source, target, random_, route_);
  return {source, target, route_, flits - std::min(flits, format_.header_flits(route_.size()))};
}

double PacketMaker::mean_real_flits() {
  constexpr unsigned kSamples = 4096;
  double growth = 0;
  for (unsigned sample = 0; sample < kSamples; ++sample) {
    const auto source = static_cast<NodeId>(random_.below(topology_.node_count()));
    const NodeId target = spec_.pattern.draw(source, random_);
    const PacketKind& kind = spec_.kinds[draw_kind()];
    growth += flits_of(make(source, target, kind.flits)) - kind.flits;
    if (kind.reply_flits == 0) continue;
    growth += flits_of(make(target, source, kind.reply_flits)) - kind.reply_flits;
  }
  return mean_flits(spec_.kinds) + growth / kSamples;
}

double mean_real_flits(const Fabric& fabric, const TrafficSpec& spec) {
  return PacketMaker(fabric, spec, Random(fabric.config().seed, kSampleStream)).mean_real_flits();
}

}  // namespace flitcube
