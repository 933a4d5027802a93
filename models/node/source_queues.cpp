// How packets and transfers enter the Senders' queues.
#include <fmt/core.h>

#include <algorithm>

#include "models/config/timing.h"
#include "models/node/senders.h"
#include "sw/base/input_error.h"

namespace flitcube {

void Senders::queue(Workload& owner, const Packet& packet, Cycle cycle) {
  const auto hops = static_cast<std::uint32_t>(packet.route.size());
  const std::uint32_t header_flits = format_.header_flits(hops);
  const std::uint64_t flits = std::uint64_t{header_flits} + packet.payload_flits;
  if (flits > config_.packet_limit_flits()) {
    throw InputError(fmt::format(
        "a packet of {} flits, {} of them header, is longer than the {} that {} allows", flits,
        header_flits, config_.packet_limit_flits(),
        config_.node.max_packet_flits != 0 ? "node.max_packet_flits" : "router.buffer_flits"));
  }
  if (packet.source >= channels_.nodes() ||
      (hops != 0 && packet.route[0].port >= format_.ports())) {
    throw InputError(
        fmt::format("a packet starts at a node or port that {} does not have", topology_.name()));
  }
  const Tag tag = packets_.add();
  PacketRecord& record = packets_[tag];
  record.delivery = {
      packet.label, packet.source, packet.target, hops, static_cast<std::uint32_t>(flits), cycle};
  record.owner = &owner;
  record.from_memory = false;
  record.header_flits = header_flits;
  format_.write_header(packet.route, record.header(format_.flit_bytes()));
  enqueue(tag, packet.route);
}

void Senders::queue(const Transfer& transfer, Cycle cycle) {
  if (std::uint64_t{transfer.offset} + std::max(transfer.bytes, 1U) > kMaxImageBytes) {
    throw InputError("a transfer must end within 1 GiB of the start of its target's buffer");
  }
  const Route route = read_header(transfer);
  PacketRecord record;
  record.delivery = {transfer.label,
                     transfer.source,
                     topology_.nodes_on(transfer.source, route).back(),
                     static_cast<std::uint32_t>(route.size()),
                     0,
                     cycle};
  record.owner = transfer.owner;
  record.from_memory = true;
  record.header_flits = format_.header_flits(route.size());
  const std::span<std::uint8_t> header = record.header(format_.flit_bytes());
  std::copy_n(transfer.header.begin(), header.size(), header.begin());
  record.bytes_left = transfer.bytes;
  record.placement_sent = Placement{transfer.offset}.encode();
  size_packet(record);
  const Tag tag = packets_.add();
  packets_[tag] = std::move(record);
  enqueue(tag, route);
}

// Firmware writes headers, so the interface learns from the bits where a transfer should arrive.
Route Senders::read_header(const Transfer& transfer) const {
  if (transfer.source >= channels_.nodes()) {
    throw InputError(fmt::format("{} has no node {}", topology_.name(), transfer.source));
  }
  Route route;
  for (NodeId node = transfer.source;;) {
    if (format_.header_bytes(route.size()) > transfer.header.size()) {
      throw InputError(fmt::format("a header from node {} has no end mark", transfer.source));
    }
    const Hop hop = format_.hop_at(transfer.header, route.size());
    if (format_.ejects(hop)) return route;
    const auto far = topology_.reverse({node, hop.port});
    if (!far) {
      throw InputError(
          fmt::format("a header from node {} names port {} of node {}, which has no link",
                      transfer.source, hop.port, node));
    }
    route.push_back(hop);
    node = far->node;
  }
}

void Senders::enqueue(Tag tag, std::span<const Hop> route) {
  PacketRecord& packet = packets_[tag];
  packet.flits_sent = 0;
  packet.flits_received = 0;
  packet.next_in_queue = kNoTag;
  packet.first_class = route.empty() ? VcClass::kFirst : route[0].vc_class;
  packets_.count(tag);

  unsigned local = channels_.locals();
  if (!route.empty()) local = config_.router.ports == Ports::kAll ? route[0].port : 0;
  const DmaId id = packet.delivery.source * (channels_.locals() + 1) + local;
  Dma& dma = dmas_[id];
  if (dma.front == kNoTag) {
    dma.front = tag;
    wheel_.add(id, lanes_.now(), lanes_.now());
  } else {
    packets_[dma.back].next_in_queue = tag;
  }
  dma.back = tag;
}

// Sets the size of a transfer's next packet from the bytes that are left.
void Senders::size_packet(PacketRecord& packet) const {
  const std::uint32_t overhead = packet.header_flits + format_.placement_flits();
  const std::uint32_t payload =
      std::min(format_.payload_flits(packet.bytes_left), payload_room(config_, overhead));
  const ByteCount room = payload * format_.flit_bytes();
  Placement placement = Placement::decode(packet.placement_sent);
  placement.padding = room - std::min(room, packet.bytes_left);
  packet.placement_sent = placement.encode();
  packet.placement_received = 0;
  packet.delivery.flits = overhead + payload;
}

}  // namespace flitcube
