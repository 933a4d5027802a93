// How packets and transfers get their records on the Scoreboard.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "models/config/settings.h"
#include "models/config/timing.h"
#include "models/fabric/scoreboard.h"
#include "sw/base/backlog.h"
#include "sw/base/input_error.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

Tag Scoreboard::add(Workload& owner, const Packet& packet, Cycle now) {
  const std::span<const Hop> route =
      route_for_header(packet.source, packet.target, packet.route, VcClass::kAny);
  const std::uint32_t hops = hops_of(packet.source, packet.target, packet.route);
  const bool is_adaptive = PacketFormat::is_adaptive(route);
  const std::uint32_t header_flits = format_.header_flits(PacketFormat::fields_of(route));
  const std::uint64_t flits = std::uint64_t{header_flits} + packet.payload_flits;
  if (flits > config_.packet_limit_flits()) {
    throw InputError(
        fmt::format("a packet of {} flits, {} of them header, is longer than the {} that {} allows",
                    flits, header_flits, config_.packet_limit_flits(), config_.packet_limit_key()));
  }
  if (packet.source >= nodes_ || (!route.empty() && route[0].port >= format_.ports())) {
    throw InputError(
        fmt::format("a packet starts at a node or port that {} does not have", topology_.name()));
  }
  const std::uint8_t vnet = vnet_of(packet.account, packet.vnet);
  const std::uint64_t counts = is_adaptive ? adaptive_header(route) : 0;
  std::vector<Stop> stops;
  if (std::ranges::any_of(route, [](Hop hop) { return hop.drops_copy; })) [[unlikely]] {
    stops = stops_of(packet.source, packet.target, packet.route);
  }
  const Tag tag = new_record(packet.account);
  if (config_.router.multicast) set_stops(tag, std::move(stops));
  PacketRecord& record = records_[tag];
  record.delivery = {
      packet.label, packet.source, packet.target, hops, static_cast<std::uint32_t>(flits), now};
  record.delivery.created -= packet.waited;
  record.delivery.vnet = vnet;
  record.owner = &owner;
  record.account = packet.account;
  record.from_memory = false;
  record.group = kNoGroup;
  record.tells_of_tail = packet.tells_of_tail;
  record.header_flits = header_flits;
  const std::span<std::uint8_t> header = record.header(format_.flit_bytes());
  if (is_adaptive) [[unlikely]] {
    record.delivery.is_adaptive = true;
    record.first_port = route[0].port;
    std::ranges::fill(header, 0);
    std::memcpy(header.data(), &counts, std::min(header.size(), sizeof counts));
  } else {
    format_.write_header(route, header);
  }
  record.begin();
  choose_channel(record, route);
  if (send_queues_) send_queues_->on_queued(record, now);
  if (receipts_) receipts_->on_queued(tag, packet.route);
  return tag;
}

std::uint8_t Scoreboard::vnet_of(Account account, std::optional<std::uint8_t> own) const {
  balance(account);
  const std::uint8_t vnet = own.value_or(vnets_[account]);
  if (vnet != 0) require_vnet(config_.router, vnet);
  return vnet;
}

std::uint64_t Scoreboard::adaptive_header(std::span<const Hop> route) const {
  if (!config_.router.adapts() || has_dying_links_) {
    throw InputError(
        "an adaptive route needs router.adaptive, two or more router.vcs, and links that last");
  }
  std::array<unsigned, kMaxPorts> counts{};
  std::uint64_t header = 0;
  for (const Hop hop : route) {
    if (hop.port >= format_.ports() || hop.drops_copy) {
      throw InputError("an adaptive route drops no copy, and takes only ports that routers have");
    }
    if (++counts[hop.port] > format_.most_adaptive_hops()) {
      throw InputError(fmt::format(
          "an adaptive header has room for {} hops by one port: widen router.flit_bytes",
          format_.most_adaptive_hops()));
    }
    header += format_.one_hop(hop.port);
  }
  return header;
}

Tag Scoreboard::add(const Transfer& transfer, Cycle now) {
  if (std::uint64_t{transfer.offset} + std::max(transfer.bytes, 1U) > kMaxImageBytes) {
    throw InputError("a transfer must end within 1 GiB of the start of its target's buffer");
  }
  const Route written = read_header(transfer);
  const NodeId source = transfer.source;
  const NodeId target = topology_.nodes_on(source, written).back();
  const std::span<const Hop> route = route_for_header(source, target, written, VcClass::kFirst);
  PacketRecord record;
  record.delivery = {transfer.from, source, target, hops_of(source, target, written), 0, now};
  record.delivery.vnet = vnet_of(transfer.account, std::nullopt);
  record.begin();
  record.group = transfer.group;
  record.account = transfer.account;
  record.from_memory = true;
  record.header_flits = format_.header_flits(route.size());
  const std::span<std::uint8_t> header = record.header(format_.flit_bytes());
  if (has_switches_) {
    format_.write_header(route, header);
  } else {
    std::copy_n(transfer.header.begin(), header.size(), header.begin());
  }
  record.bytes_left = transfer.bytes;
  record.placement = Placement{transfer.offset}.encode();
  size_packet(record);
  choose_channel(record, route);
  std::vector<Stop> stops = stops_of(source, target, written);
  const Tag tag = new_record(transfer.account);
  records_[tag] = std::move(record);
  set_stops(tag, std::move(stops));
  return tag;
}

// Routes treat the link of an endpoint without a router like any other, but it is that endpoint's
// local channels. So the header has no field for the way in, the way out takes any virtual channel
// unless the packet keeps its order or its class, and a loop through the router takes both ways.
std::span<const Hop> Scoreboard::route_for_header(NodeId source, NodeId target,
                                                  std::span<const Hop> route, VcClass loop_class) {
  if (!has_switches_) return route;
  require_endpoint(topology_, source);
  require_endpoint(topology_, target);
  route = hops_in_header(topology_, source, route);
  if (topology_.has_router(target)) return route;
  header_route_.assign(route.begin(), route.end());
  if (route.empty() && loops_through_router(config_)) {
    header_route_.push_back({topology_.reverse({target, 0}).value().port, loop_class});
  } else if (!route.empty() && route.back().vc_class != VcClass::kFirst &&
             config_.node.eject_vcs == EjectVcs::kAny) {
    header_route_.back().vc_class = VcClass::kAny;
  }
  return header_route_;
}

std::uint32_t Scoreboard::hops_of(NodeId source, NodeId target, std::span<const Hop> route) const {
  return has_switches_ ? hops_between_routers(topology_, source, target, route.size())
                       : route.size();
}

// Firmware writes headers, so the scoreboard learns from the bits where a transfer should arrive.
Route Scoreboard::read_header(const Transfer& transfer) const {
  if (transfer.source >= nodes_) {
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

void Scoreboard::refuse(Account account) const {
  throw InputError(
      fmt::format("a fabric with {} accounts has no account {}", balances_.size(), account));
}

Tag Scoreboard::new_record(Account account) {
  balances_[account].packets = balance(account).packets + 1;
  if (free_.empty()) {
    lengthen_backlog(records_);
    return records_.size() - 1;
  }
  const Tag tag = free_.back();
  free_.pop_back();
  return tag;
}

void Scoreboard::choose_channel(PacketRecord& packet, std::span<const Hop> route) const {
  packet.first_class =
      route.empty() ? VcClass::kFirst : config_.node.injection_class(route[0].vc_class);
  packet.channel = config_.router.local_channels(format_.ports());
  if (route.empty() && !loops_through_router(config_)) return;
  if (route.empty() && !packet.from_memory) packet.first_class = VcClass::kAny;
  const bool has_many = config_.router.ports == Ports::kAll &&
                        (!has_switches_ || topology_.has_router(packet.delivery.source));
  packet.channel = has_many ? route[0].port : 0;
}

Tag Scoreboard::continue_transfer(Tag tag) {
  const Tag next = new_record(records_[tag].account);
  PacketRecord& rest = records_[next];
  rest = records_[tag];
  const std::uint32_t payload = rest.delivery.flits - rest.header_flits - format_.placement_flits();
  rest.placement += std::uint64_t{payload} * format_.flit_bytes();
  rest.begin();
  size_packet(rest);
  if (rest.is_multicast) set_stops(next, stops_[tag]);
  return next;
}

// Sets the size of a transfer's next packet from the bytes that are left.
void Scoreboard::size_packet(PacketRecord& packet) const {
  const std::uint32_t overhead = packet.header_flits + format_.placement_flits();
  const std::uint32_t payload =
      std::min(format_.payload_flits(packet.bytes_left), payload_room(config_, overhead));
  const ByteCount room = payload * format_.flit_bytes();
  Placement placement = Placement::decode(packet.placement);
  placement.padding = room - std::min(room, packet.bytes_left);
  packet.placement = placement.encode();
  packet.delivery.flits = overhead + payload;
}

}  // namespace flitcube
