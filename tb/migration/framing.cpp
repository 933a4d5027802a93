#include "tb/migration/framing.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "models/config/timing.h"
#include "sw/base/input_error.h"
#include "sw/base/invariant.h"
#include "sw/firmware/sending.h"
#include "sw/topology/link_table.h"
#include "tb/migration/timing_of.h"

namespace flitcube {
namespace {

// A paced frame holds a neighbour's packet up for this long at most, and loses 6% to its header.
constexpr double kPacedFrameFlits = 32;
constexpr double kMostFrameBytes = 32768;
// Timeouts are so many times longer if other traffic may take most of a link.
constexpr double kPatienceInCompany = 4;
// At most what the shipped firmware takes on the core rv32 to make, check or pass on a frame: so
// many cycles, and so many more for each of its packets and bytes.
constexpr double kCoreCyclesAFrame = 3000;
constexpr double kCoreCyclesAPacket = 300;
constexpr double kCoreCyclesAByte = 20;

// Of a path with the most hops, all of them over the slowest links.
std::vector<LinkTiming> slowest_path(const Fabric& fabric, std::size_t hops) {
  LinkTiming slowest{fabric.config().link};
  for (const LinkTiming& link : kinds_of_link(fabric.config(), fabric.topology())) {
    slowest.wire.cycles = std::max(slowest.wire.cycles, link.wire.cycles);
    slowest.cycles_per_flit = std::max(slowest.cycles_per_flit, link.cycles_per_flit);
  }
  return {hops, slowest};
}

std::uint32_t overhead_flits(const PacketFormat& format, std::size_t hops) {
  return format.header_flits(hops) + format.placement_flits();
}

std::uint64_t packets_of_frame(const Fabric& fabric, std::size_t hops, ByteCount bytes) {
  return divide_rounding_up<std::uint64_t>(
      fabric.format().payload_flits(bytes),
      payload_room(fabric.config(), overhead_flits(fabric.format(), hops)));
}

// Of a frame and all the packets that it is split into.
double flits_on_a_link(const Fabric& fabric, std::size_t hops, ByteCount bytes) {
  const PacketFormat& format = fabric.format();
  return static_cast<double>(format.payload_flits(bytes) +
                             overhead_flits(format, hops) * packets_of_frame(fabric, hops, bytes));
}

}  // namespace

Framing::Framing(const Fabric& fabric, const Migration& migration)
    : fabric_(fabric),
      timing_(timing_of(fabric.topology(), fabric.config())),
      command_{.paths = 1,
               .has_gaps = migration.live.has_value(),
               .hops = 1,
               .awaits_each_ack =
                   migration.transport.reliable && fabric.config().node.core != CoreKind::kIdeal,
               .ports = static_cast<std::uint8_t>(fabric.topology().port_count()),
               .is_reliable = migration.transport.reliable} {
  survey(migration.schedule);
  size_frames(migration);
  set_timeouts(migration.has_company);
  const Topology& topology = fabric.topology();
  // Where no link dies, that memory would never be used.
  if (command_.is_reliable && !fabric.options().link_deaths.empty()) {
    command_.detour_hops = std::min<std::size_t>(topology.node_count(), kMaxFirmwareHops);
  }
  if (!command_.is_reliable) return;
  std::vector<bool> is_known(topology.port_count());
  for_each_channel(topology, [&](Channel channel) {
    const Port back = topology.reverse(channel).value().port;
    if (channel.node >= topology.endpoint_count() ||
        (is_known[channel.port] && command_.way_back[channel.port] != back)) {
      throw InputError(fmt::format(
          "a move on {} cannot be reliable, or survive a link's death: acknowledgements go back "
          "from node to node, which takes a network without switches whose ports pair up alike at "
          "every node",
          topology.name()));
    }
    is_known[channel.port] = true;
    command_.way_back[channel.port] = back;
  });
}

void Framing::survey(const Schedule& schedule) {
  for (const Phase& phase : schedule) {
    if (const auto* steps = std::get_if<SelfRoutedMove>(&phase)) {
      invariant(steps->strategy == Strategy::kStepwise, "the host knows every path of many hops");
      longest_image_ = std::max(longest_image_, steps->bytes);
      longest_send_ = std::max(longest_send_, steps->bytes);
      continue;
    }
    for (const PlannedImage& image : std::get<PlannedMove>(phase).images) {
      longest_image_ = std::max(longest_image_, image.bytes);
      command_.paths = std::max<std::uint16_t>(command_.paths, image.sends.size());
      for (const PlannedSend& send : image.sends) {
        longest_send_ = std::max(longest_send_, send.bytes);
        command_.hops = std::max<std::uint16_t>(command_.hops, send.route.size());
        if (!command_.is_reliable) continue;
        const std::vector<NodeId> nodes = fabric_.topology().nodes_on(image.from, send.route);
        passed_nodes_.insert(nodes.begin(), nodes.end());
      }
    }
  }
}

// Every frame costs its overhead, and a loss takes a few frames' time to notice. The sum of the two
// is least at about the square root of their product with the length of a send.
void Framing::size_frames(const Migration& migration) {
  const Transport& transport = migration.transport;
  const Config& config = fabric_.config();
  const double flit_bytes = config.router.flit_bytes;
  const auto startup = static_cast<double>(config.node.startup_cycles);
  double overhead = startup + flits_on_a_link(fabric_, command_.hops, command_.ack_room());
  if (config.router.switching == Switching::kCircuit) {
    overhead = static_cast<double>(timing_.send_cycles(command_.hops, command_.ack_room()));
  }
  // The core takes longer for a frame's bytes than the link does.
  if (command_.awaits_each_ack) overhead += kCoreCyclesAFrame / kCoreCyclesAByte / flit_bytes;
  const double best = std::sqrt(longest_send_ / flit_bytes * overhead / 4);
  const double flits = std::max({kPacedFrameFlits, startup, transport.pace < 1 ? 0 : best});
  command_.frame_bytes = config.router.flit_bytes *
                         static_cast<ByteCount>(std::min(flits, kMostFrameBytes / flit_bytes));
  // A page is whole frames.
  if (migration.live)
    command_.frame_bytes =
        std::min(std::bit_floor(command_.frame_bytes), migration.live->page_bytes);
  command_.frames = longest_image_ / command_.frame_bytes + 1;
  if (transport.pace == 1) return;

  // Acknowledgements are part of the move, and may share a channel with another path's frames.
  const ByteCount framing = command_.is_reliable ? command_.ack_room() : 0;
  double busy = flits_on_a_link(fabric_, command_.hops, command_.frame_bytes + framing);
  if (command_.is_reliable) busy += flits_on_a_link(fabric_, 1, framing);
  busy *= slowest_path(fabric_, 1)[0].cycles_per_flit;
  command_.period = static_cast<Cycle>(std::ceil(busy / transport.pace));
}

// At each node on its way back, an acknowledgement may have to wait for another path's frame.
void Framing::set_timeouts(bool has_company) {
  const Config& config = fabric_.config();
  const auto cycles = [&](std::size_t hops, ByteCount length) {
    return static_cast<double>(
        transfer_cycles_at_most(config, fabric_.format(), slowest_path(fabric_, hops), length));
  };
  const ByteCount bytes = command_.ack_room() + (command_.is_reliable ? command_.frame_bytes : 0);
  double frame = cycles(command_.hops, bytes);
  if (command_.awaits_each_ack) {
    // A node may first have to deal with a frame of each path that leaves it, or ends there.
    const std::uint64_t packets = packets_of_frame(fabric_, command_.hops, bytes);
    frame += 2.0 * command_.paths *
             (kCoreCyclesAFrame + kCoreCyclesAPacket * static_cast<double>(packets) +
              kCoreCyclesAByte * bytes);
  }
  double patience = (has_company ? kPatienceInCompany : 1) / (1 - fabric_.options().eject_stall);
  if (config.router.ports == Ports::kOne) patience *= 2 * command_.paths;
  command_.timeout = static_cast<Cycle>(patience * 2 * frame);
  command_.timeout_per_hop =
      static_cast<Cycle>(patience * (frame + cycles(1, command_.ack_room())));
}

void Framing::make_room(NodePlan& plan) const {
  plan.frames_bytes = command_.end();
  const std::size_t longest =
      std::max(sizeof command_, sizeof(DetourCommand) + command_.detour_hops);
  plan.mailbox_bytes = std::max<ByteCount>(plan.mailbox_bytes, sizeof(Opcode) + longest);
}

Cycle Framing::cycles_of(NodeId source, const PlannedSend& send) const {
  const Cycle frame =
      timing_.cycles_over(source, send.route, command_.frame_bytes + command_.ack_room());
  return divide_rounding_up(send.bytes, command_.frame_bytes) * std::max(frame, command_.period);
}

}  // namespace flitcube
