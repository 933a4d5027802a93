#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/fabric/payload_pattern.h"
#include "models/fabric/receipts.h"
#include "models/fabric/residents.h"
#include "models/fabric/send_queues.h"
#include "models/fabric/tracer.h"
#include "sw/base/huge_pages.h"
#include "sw/topology/topology.h"

namespace flitcube {

// Stands outside the network, knows every packet by its tag, and checks what arrives against what
// was sent. It times each packet, and tells the owner of a pattern of its delivery.
//
// Hardware has no tag wire, so routers and plain interfaces pass the tag on and never read it.
// Bytes from memory go to a Resident of the node that they reach, and are its group's to check.
class Scoreboard {
 public:
  struct Totals {
    std::uint64_t flits_sent = 0;
    std::uint64_t flits_received = 0;
  };
  // Of one account.
  struct Balance {
    std::uint64_t packets = 0;
    // Over all sends, in the source queues.
    std::uint64_t queued_cycles = 0;
  };

  // A node that a multicast reaches, its last one too.
  struct Stop {
    NodeId node = 0;
    std::uint32_t hops = 0;
    // As in PacketRecord.
    std::uint32_t flits_received = 0;
  };

  // `tracer` may be null.
  Scoreboard(const Topology& topology, const Config& config, std::vector<std::string>& errors,
             Tracer* tracer, const FabricOptions& options = {});

  // Both throw InputError for what cannot be sent, and then change nothing. A transfer gets the
  // record of its first packet. New records invalidate references to the others.
  Tag add(Workload& owner, const Packet& packet, Cycle now);
  Tag add(const Transfer& transfer, Cycle now);

  std::size_t packets() const { return records_.size() - free_.size(); }
  // Throws InputError for an account that the fabric lacks.
  const Balance& balance(Account account) const {
    if (account >= balances_.size()) refuse(account);
    return balances_[account];
  }
  PacketRecord& operator[](Tag tag) { return records_[tag]; }
  // Null for a tag that was never given out.
  const PacketRecord* find(Tag tag) const {
    return tag < records_.size() ? &records_[tag] : nullptr;
  }
  const Config& config() const { return config_; }
  const PacketFormat& format() const { return format_; }
  const PayloadPattern& pattern() const { return pattern_; }

  Receipts& receipts() { return receipts_ ? *receipts_ : receipts_.emplace(topology_, config_); }

  // As in Fabric.
  SendQueue send_queue(Channel first_hop, unsigned vnet, Cycle now);

  void on_head_sent(PacketRecord& packet, Cycle now) {
    if (send_queues_) send_queues_->on_head_sent(packet, now);
    packet.delivery.injected = now;
    if (!packet.from_memory || packet.position == 0) {
      balances_[packet.account].queued_cycles += now - packet.delivery.created;
    }
  }
  // The tail leaves in `cycle`, which may lie ahead. Returns the transfer's next packet, if any.
  Tag on_tail_sent(Tag tag, Cycle cycle) {
    const PacketRecord& packet = records_[tag];
    if (packet.tells_of_tail) packet.owner->on_tail_leaves(packet.delivery.source, cycle);
    return packet.from_memory && packet.bytes_left != 0 ? continue_transfer(tag) : kNoTag;
  }

  // Each reports a fault, and then returns false.
  bool check_head(NodeId node, Tag tag) {
    if (!is_live(tag) || records_[tag].flits_received != 0) {
      return report(node, "a flit that nobody sent, or that it already has");
    }
    PacketRecord& packet = records_[tag];
    if (packet.delivery.target != node) return report_astray(packet, node);
    packet.flits_received = packet.header_flits - 1;
    return true;
  }
  // The same for a multicast, and the count that takes the place of its record's.
  bool is_multicast(Tag tag) const { return is_live(tag) && records_[tag].is_multicast; }
  bool check_multicast_head(NodeId node, Tag tag);
  std::uint32_t& flits_received(NodeId node, Tag tag) {
    return records_[tag].is_multicast ? stop_at(node, tag)->flits_received
                                      : records_[tag].flits_received;
  }
  // For flit `index` of the packet `arriving`, its head included.
  bool check_flit(Tag arriving, std::uint32_t index, Tag tag, bool tail, const std::uint64_t* data);
  // Bytes of a packet have come to a node where its group has no resident.
  void report_unclaimed(const PacketRecord& packet) {
    if (!packet.is_cut) report(packet, "found no program there");
  }

  // A tail has arrived, and its packet has put `bytes` at `offset`.
  void on_tail_received(Tag tag, Cycle now, ByteCount offset = 0, ByteCount bytes = 0) {
    if (records_[tag].is_cut) return lose_tail(tag);
    Workload* const owner = records_[tag].owner;
    Delivery delivery = records_[tag].delivery;
    delivery.delivered = now;
    delivery.offset = offset;
    delivery.bytes = bytes;
    if (receipts_ && !records_[tag].from_memory) receipts_->on_delivery(tag, delivery);
    discard(tag);
    if (tracer_ != nullptr) tracer_->on_delivery(tag, delivery);
    if (owner != nullptr) owner->on_delivery(delivery);
  }
  void on_multicast_tail_received(Tag tag, Cycle now, const Arrival& arrival);
  void discard(Tag tag) {
    records_[tag].tails = 0;
    --balances_[records_[tag].account].packets;
    free_.push_back(tag);
  }
  // A link that dies leaves a packet in two parts. Neither counts as delivered.
  void cut(Tag tag) {
    records_[tag].is_cut = true;
    ++records_[tag].tails;
  }
  bool is_cut(Tag tag) const { return is_live(tag) && records_[tag].is_cut; }
  void lose_tail(Tag tag);

  Totals totals;

 private:
  bool is_live(Tag tag) const { return tag < records_.size() && records_[tag].tails != 0; }
  [[noreturn]] void refuse(Account account) const;
  Tag new_record(Account account);
  std::uint8_t vnet_of(Account account, std::optional<std::uint8_t> own) const;
  std::uint64_t adaptive_header(std::span<const Hop> route) const;
  std::vector<Stop> stops_of(NodeId source, NodeId target, std::span<const Hop> route) const;
  void set_stops(Tag tag, std::vector<Stop> stops);
  Stop* stop_at(NodeId node, Tag tag);
  std::span<const Hop> route_for_header(NodeId source, NodeId target, std::span<const Hop> route,
                                        VcClass loop_class);
  std::uint32_t hops_of(NodeId source, NodeId target, std::span<const Hop> route) const;
  void choose_channel(PacketRecord& packet, std::span<const Hop> route) const;
  Route read_header(const Transfer& transfer) const;
  void size_packet(PacketRecord& packet) const;
  Tag continue_transfer(Tag tag);
  bool report(NodeId node, const char* fault);
  bool report(const PacketRecord& packet, const char* fault);
  bool report_astray(const PacketRecord& packet, NodeId node);

  const Topology& topology_;
  NodeId nodes_;
  bool has_switches_;
  Config config_;
  PacketFormat format_;
  PayloadPattern pattern_;
  std::vector<std::string>& errors_;
  Tracer* tracer_;
  std::vector<PacketRecord, HugePageAllocator<PacketRecord>> records_;
  std::vector<Tag> free_;
  std::vector<Balance> balances_;
  std::vector<std::uint8_t> vnets_;
  bool has_dying_links_;
  // By tag, and each by node.
  std::vector<std::vector<Stop>> stops_;
  // Kept only once somebody asks.
  std::optional<SendQueues> send_queues_;
  std::optional<Receipts> receipts_;
  Route header_route_;
};

}  // namespace flitcube
