#include "sw/compaction/cut_bound.h"

#include <algorithm>
#include <array>
#include <bit>

#include "sw/compaction/occupancy.h"

namespace flitcube {
namespace {

bool holds(const Wiring& wiring, const Partition& partition, NodeId node) {
  const NodeId address = node % (NodeId{1} << wiring.geometry.address_bits());
  return wiring.level_of(node) - partition.base_level < partition.levels &&
         partition.block.contains(address);
}

// In images. `others` are the other ends of the moves of the partition's `nodes`. Links are full
// duplex, so this serves for leaving and for arriving.
double images_a_channel(const Wiring& wiring, const Partition& partition,
                        const std::vector<NodeId>& nodes, const std::vector<NodeId>& others) {
  double most = 0;
  unsigned crossing = 0;
  double exits = 0;
  for (std::size_t rank = 0; rank < nodes.size(); ++rank) {
    double degree = 0;
    wiring.channels.for_each_link(nodes[rank], [&](ChannelId id, NodeId next) {
      const double rate = std::max(wiring.rate(id), wiring.rate(wiring.channels.opposite(id)));
      degree += rate;
      if (!holds(wiring, partition, next)) exits += rate;
    });
    if (others[rank] != nodes[rank]) most = std::max(most, 1.0 / degree);
    if (!holds(wiring, partition, others[rank])) ++crossing;
  }
  return crossing == 0 ? most : std::max(most, crossing / exits);
}

// Amounts that cross each address bit, and then each level boundary, in each direction.
class Crossings {
 public:
  static constexpr std::size_t kCuts = 4 * kMaxDimensions;

  void add(const Wiring& wiring, NodeId from, NodeId to, double amount) {
    const NodeId address_mask = (NodeId{1} << wiring.geometry.address_bits()) - 1;
    for (NodeId flips = (from ^ to) & address_mask; flips != 0; flips &= flips - 1) {
      const unsigned bit = std::countr_zero(flips);
      amounts_[2 * bit + (from >> bit & 1)] += amount;
    }
    const unsigned low = wiring.level_of(std::min(from, to));
    for (unsigned level = low; level < wiring.level_of(std::max(from, to)); ++level) {
      amounts_[2 * (kMaxDimensions + level) + (from > to ? 1 : 0)] += amount;
    }
  }

  double operator[](std::size_t cut) const { return amounts_[cut]; }

 private:
  std::array<double, kCuts> amounts_{};
};

}  // namespace

double load_alone(const Wiring& wiring, const Job& job, const Partition& target) {
  const std::vector<NodeId> sources = nodes_of(wiring.geometry, job.partition);
  const std::vector<NodeId> targets = targets_of(wiring.geometry, job.partition, target);
  return job.bytes * std::max(images_a_channel(wiring, job.partition, sources, targets),
                              images_a_channel(wiring, target, targets, sources));
}

double cut_load(const Wiring& wiring, const Layout& layout, const Targets& targets) {
  const Geometry& geometry = wiring.geometry;
  double load = 0;
  Crossings bytes;
  for (JobIndex index = 0; index < layout.size(); ++index) {
    const Job& job = layout[index];
    if (job.partition == targets[index]) continue;
    load = std::max(load, load_alone(wiring, job, targets[index]));
    const std::vector<NodeId> to = targets_of(geometry, job.partition, targets[index]);
    auto next = to.begin();
    for_each_node(geometry, job.partition,
                  [&](NodeId from) { bytes.add(wiring, from, *next++, job.bytes); });
  }

  Crossings channels;
  for (NodeId node = 0; node < geometry.node_count(); ++node) {
    wiring.channels.for_each_link(node, [&](ChannelId id, NodeId next) {
      channels.add(wiring, node, next, wiring.rate(id));
    });
  }
  for (std::size_t cut = 0; cut < Crossings::kCuts; ++cut) {
    if (bytes[cut] > 0) load = std::max(load, bytes[cut] / channels[cut]);
  }
  return load;
}

}  // namespace flitcube
