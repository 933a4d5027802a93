#include "tb/migration/waves.h"

#include <fmt/core.h>

#include <algorithm>

#include "sw/base/input_error.h"

namespace flitcube {
namespace {

std::vector<Wave> self_routed_waves(const Geometry& geometry, const SelfRoutedMove& move) {
  MoveCommand command{geometry.address_bits(), move.from.block, move.to.block, move.strategy,
                      move.bytes};
  const CubeMove level_move(command.dimensions, command.from, command.to);
  std::vector<Wave> waves{{0, command}};
  for (NodeId node : nodes_of(geometry, move.from)) {
    const NodeId address = node % (NodeId{1} << command.dimensions);
    const NodeId flips = address ^ level_move.target_of(address);
    if (flips == 0) continue;
    if (move.strategy != Strategy::kStepwise) {
      waves[0].legs.push_back({node, node ^ flips, move.bytes});
      continue;
    }
    const Path path = migration_paths(level_move, address, move.strategy)[0];
    for (command.step = 0; command.step < path.size(); ++command.step) {
      if (command.step == waves.size()) waves.push_back({0, command});
      const NodeId next = node ^ NodeId { 1 } << path[command.step];
      waves[command.step].legs.push_back(
          {node, next, move.bytes, command.step == 0, command.step + 1 == path.size()});
      node = next;
    }
  }
  return waves;
}

Wave planned_wave(const PlannedMove& move) {
  Wave wave{0, &move};
  for (const PlannedImage& image : move.images) {
    Cycle delay = image.sends.empty() ? 0 : kNever;
    for (const PlannedSend& send : image.sends) {
      delay = std::min(delay, send.delay);
      if (send.route.size() > kMaxFirmwareHops) {
        throw InputError(fmt::format("a route from node {} has {} hops; the firmware takes {}",
                                     image.from, send.route.size(), kMaxFirmwareHops));
      }
    }
    wave.legs.push_back(
        {image.from, image.to, image.bytes, move.step == 0, move.step + 1 == move.steps, delay});
  }
  return wave;
}

}  // namespace

std::vector<NodeId> Wave::nodes() const {
  std::vector<NodeId> result;
  for (const Leg& leg : legs) result.insert(result.end(), {leg.from, leg.to});
  std::sort(result.begin(), result.end());
  result.erase(std::unique(result.begin(), result.end()), result.end());
  return result;
}

std::vector<Wave> waves_of(const Geometry& geometry, const Schedule& schedule) {
  std::vector<Wave> waves;
  for (std::size_t phase = 0; phase < schedule.size(); ++phase) {
    const auto* own = std::get_if<SelfRoutedMove>(&schedule[phase]);
    for (Wave& wave : own != nullptr
                          ? self_routed_waves(geometry, *own)
                          : std::vector{planned_wave(std::get<PlannedMove>(schedule[phase]))}) {
      wave.phase = phase;
      waves.push_back(std::move(wave));
    }
  }
  return waves;
}

}  // namespace flitcube
