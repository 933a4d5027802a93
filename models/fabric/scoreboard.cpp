#include "models/fabric/scoreboard.h"

#include <fmt/format.h>

namespace flitcube {

Scoreboard::Scoreboard(const Topology& topology, const Config& config,
                       std::vector<std::string>& errors, Tracer* tracer,
                       const FabricOptions& options)
    : topology_(topology),
      nodes_(topology.node_count()),
      has_switches_(topology.endpoint_count() < nodes_),
      config_(config),
      format_(config.packet_format(topology.port_count())),
      pattern_(format_),
      errors_(errors),
      tracer_(tracer),
      balances_(options.accounts),
      vnets_(options.vnets),
      has_dying_links_(!options.link_deaths.empty()) {
  vnets_.resize(options.accounts);
}

SendQueue Scoreboard::send_queue(Channel first_hop, unsigned vnet, Cycle now) {
  if (!send_queues_) {
    send_queues_.emplace(nodes_, config_.router.local_channels(format_.ports()) + 1,
                         config_.router.vnets);
    for (const PacketRecord& packet : records_) {
      if (packet.tails != 0 && packet.flits_sent == 0) send_queues_->on_queued(packet, now);
    }
  }
  return send_queues_->seen(first_hop.node,
                            config_.router.ports == Ports::kAll ? first_hop.port : 0, vnet, now);
}

void Scoreboard::lose_tail(Tag tag) {
  if (--records_[tag].tails > 0) return;
  if (tracer_ != nullptr) tracer_->on_loss(tag, records_[tag]);
  discard(tag);
}

// The bytes of a transfer are its group's to check, once they are in memory.
bool Scoreboard::check_flit(Tag arriving, std::uint32_t index, Tag tag, bool tail,
                            const std::uint64_t* data) {
  const PacketRecord& packet = records_[arriving];
  if (tag != arriving) {
    return report(packet.delivery.target, "a flit in the middle of another packet");
  }
  if (tail != (index + 1 == packet.delivery.flits)) {
    return report(packet, tail ? "lacks a flit" : "has a flit too many");
  }
  return packet.from_memory || index < packet.header_flits ||
         pattern_.matches(tag, index - packet.header_flits, data) ||
         report(packet, "has a flit that differs from the one sent");
}

bool Scoreboard::report(NodeId node, const char* fault) {
  errors_.push_back(fmt::format("node {} received {}", node, fault));
  return false;
}

bool Scoreboard::report(const PacketRecord& packet, const char* fault) {
  errors_.push_back(fmt::format("the packet that left node {} for node {} in cycle {} {}",
                                packet.delivery.source, packet.delivery.target,
                                packet.delivery.injected, fault));
  return false;
}

bool Scoreboard::report_astray(const PacketRecord& packet, NodeId node) {
  return report(packet, fmt::format("arrived at node {}", node).c_str());
}

}  // namespace flitcube
