#include "tb/migration/waves.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sw/base/input_error.h"
#include "sw/firmware/migration_program.h"

namespace flitcube {
namespace {

void order_every_node(Wave& wave, const MoveCommand& command) {
  std::vector<NodeId> nodes;
  for (const Leg& leg : wave.legs) nodes.insert(nodes.end(), {leg.from, leg.to});
  std::sort(nodes.begin(), nodes.end());
  nodes.erase(std::unique(nodes.begin(), nodes.end()), nodes.end());
  wave.orders.reserve(nodes.size());
  for (const NodeId node : nodes) wave.orders.push_back({node, {Opcode::kMove, command}});
}

std::vector<Wave> self_routed_waves(const Geometry& geometry, const SelfRoutedMove& move) {
  MoveCommand command{move.from.block, move.to.block, move.bytes,
                      static_cast<std::uint8_t>(geometry.address_bits()), move.strategy};
  const CubeMove level_move(command.dimensions, command.from, command.to);
  std::vector<Wave> waves(1);
  for (NodeId node : nodes_of(geometry, move.from)) {
    const NodeId address = node % (NodeId{1} << command.dimensions);
    const NodeId flips = address ^ level_move.target_of(address);
    if (flips == 0) continue;
    if (move.strategy != Strategy::kStepwise) {
      waves[0].legs.push_back({node, node ^ flips, move.bytes});
      continue;
    }
    const Path path = migration_paths(level_move, address, move.strategy)[0];
    for (std::size_t step = 0; step < path.size(); ++step) {
      if (step == waves.size()) waves.emplace_back();
      const NodeId next = node ^ (NodeId{1} << path[step]);
      waves[step].legs.push_back({node, next, move.bytes, step == 0, step + 1 == path.size()});
      node = next;
    }
  }
  for (; command.step < waves.size(); ++command.step)
    order_every_node(waves[command.step], command);
  return waves;
}

ByteCount bytes_sent(const PlannedImage& image) {
  ByteCount bytes = 0;
  for (const PlannedSend& send : image.sends) bytes += send.bytes;
  return bytes;
}

std::vector<Order> planned_orders(const PlannedMove& move) {
  struct Part {
    PlannedCommand command;
    std::span<const PlannedSend> sends;
  };
  std::map<NodeId, Part> parts;
  for (const PlannedImage& image : move.images) {
    parts[image.from].sends = image.sends;
    parts[image.from].command.keeps_some = image.goes_on;
    PlannedCommand& target = parts[image.to].command;
    target.incoming_bytes = image.has_begun ? 0 : image.bytes;
    target.awaited_bytes = image.has_begun || image.goes_on ? bytes_sent(image) : image.bytes;
    target.place_is_free_in_time = image.place_is_free_in_time;
  }
  std::vector<Order> orders;
  for (auto& [node, part] : parts) {
    part.command.sends = part.sends.size();
    part.command.sends_from_relay = move.step > 0;
    part.command.receives_into_relay = move.step + 1 < move.steps;
    CommandBytes bytes(Opcode::kPlanned, part.command);
    for (const PlannedSend& send : part.sends) {
      bytes.append(SendDescriptor{send.delay, send.offset, send.bytes, send.route.size()});
      for (const Hop hop : send.route) bytes.append(port_with_class(hop));
    }
    orders.push_back({node, std::move(bytes)});
  }
  return orders;
}

Wave planned_wave(const PlannedMove& move) {
  Wave wave{.orders = planned_orders(move)};
  for (const PlannedImage& image : move.images) {
    Cycle delay = image.sends.empty() ? 0 : kNever;
    for (const PlannedSend& send : image.sends) {
      delay = std::min(delay, send.delay);
      if (send.route.size() > kMaxFirmwareHops) {
        throw InputError(fmt::format("a route from node {} has {} hops; the firmware takes {}",
                                     image.from, send.route.size(), kMaxFirmwareHops));
      }
    }
    wave.legs.push_back({image.from, image.to, image.bytes, move.step == 0,
                         move.step + 1 == move.steps, delay, image.has_begun, image.goes_on,
                         image.sends});
  }
  return wave;
}

}  // namespace

std::vector<Wave> waves_of(const Topology& topology, const Schedule& schedule) {
  std::vector<Wave> waves;
  for (std::size_t phase = 0; phase < schedule.size(); ++phase) {
    const auto* own = std::get_if<SelfRoutedMove>(&schedule[phase]);
    for (Wave& wave : own != nullptr
                          ? self_routed_waves(topology.geometry().value(), *own)
                          : std::vector{planned_wave(std::get<PlannedMove>(schedule[phase]))}) {
      wave.phase = phase;
      waves.push_back(std::move(wave));
    }
  }
  return waves;
}

}  // namespace flitcube
