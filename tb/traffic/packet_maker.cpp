#include "tb/traffic/packet_maker.h"

#include <fmt/format.h>

#include <algorithm>

#include "sw/base/input_error.h"
#include "tb/base/routing_for.h"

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

PacketMaker::MeanSize sampled_size(const Fabric& fabric, const TrafficSpec& spec) {
  return PacketMaker(fabric, spec, Random(fabric.config().seed, kSampleStream)).mean_size();
}

}  // namespace

PacketMaker::PacketMaker(const Fabric& fabric, const TrafficSpec& spec, Random random,
                         std::optional<VcClass> vc_class)
    : topology_(fabric.topology()),
      format_(fabric.format()),
      spec_(spec),
      random_(random),
      routing_(spec.own_routing) {
  if (!routing_) {
    routing_ =
        routing_for(fabric, spec.routing, spec.route_memo, vc_class ? vc_class : spec.vc_class);
  }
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

Packet PacketMaker::make(NodeId source, NodeId target, PacketLength length) {
  route_.clear();
  routing_->append_route(source, target, random_, route_);
  if (const unsigned ways = spread_.ways(source, route_); ways > 1) {
    spread_.take(random_.below(ways), source, route_);
  }
  const unsigned header = format_.header_flits(header_hops(source, route_));
  return {source, target, route_, length.payload_flits(header)};
}

PacketMaker::MeanSize PacketMaker::mean_size() {
  constexpr unsigned kSamples = 4096;
  MeanSize growth;
  const auto add_growth = [&](NodeId from, NodeId to, PacketLength length) {
    growth.flits += flits_of(make(from, to, length)) - length.flits;
    growth.payload_bytes -=
        length.payload_bytes(format_, 0) - length.payload_bytes(format_, header_hops(from, route_));
  };
  for (unsigned sample = 0; sample < kSamples; ++sample) {
    const auto source = static_cast<NodeId>(random_.below(topology_.endpoint_count()));
    const NodeId target = spec_.pattern.draw(source, random_);
    const PacketKind& kind = spec_.kinds[draw_kind()];
    add_growth(source, target, kind.length(false));
    if (kind.reply_flits > 0) add_growth(target, source, kind.length(true));
  }
  double bytes = 0;
  for (const PacketKind& kind : spec_.kinds) {
    for (const bool of_reply : {false, true}) {
      bytes += kind.weight / total_weight_ * kind.length(of_reply).payload_bytes(format_, 0);
    }
  }
  return {mean_flits(spec_.kinds) + growth.flits / kSamples,
          bytes + growth.payload_bytes / kSamples};
}

double mean_real_flits(const Fabric& fabric, const TrafficSpec& spec) {
  return sampled_size(fabric, spec).flits;
}

double payload_bytes_a_flit(const Fabric& fabric, const TrafficSpec& spec) {
  const PacketMaker::MeanSize size = sampled_size(fabric, spec);
  return size.payload_bytes / size.flits;
}

}  // namespace flitcube
