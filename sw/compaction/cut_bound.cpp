#include "sw/compaction/cut_bound.h"

#include <algorithm>
#include <array>

#include "sw/compaction/occupancy.h"

namespace flitcube {
namespace {

bool holds(const CompactionNetwork& network, const Partition& partition, NodeId node) {
  const NodeId address = node % (NodeId{1} << network.geometry.address_bits());
  return network.level_of(node) - partition.base_level < partition.levels &&
         partition.block.contains(address);
}

// In images. `others` are the other ends of the moves of the partition's `nodes`. Links are full
// duplex, so this serves for leaving and for arriving.
double images_a_channel(const CompactionNetwork& network, const Partition& partition,
                        const std::vector<NodeId>& nodes, const std::vector<NodeId>& others) {
  double most = 0;
  unsigned crossing = 0;
  double exits_rate = 0;
  // An image holds an exit for as long as its slowest link needs, however fast the exit is.
  double exits_held = 0;
  unsigned exits = 0;
  for (std::size_t rank = 0; rank < nodes.size(); ++rank) {
    const double path_rate = network.path_rate_at_most(nodes[rank], others[rank]);
    double node_rate = 0;
    network.channels.for_each_link(nodes[rank], [&](ChannelId id, NodeId next) {
      const double rate = std::max(network.rate(id), network.rate(network.channels.opposite(id)));
      node_rate += std::min(rate, path_rate);
      if (holds(network, partition, next)) return;
      ++exits;
      exits_rate += rate;
    });
    if (others[rank] != nodes[rank]) most = std::max(most, 1 / node_rate);
    if (holds(network, partition, others[rank])) continue;
    ++crossing;
    exits_held += 1 / path_rate;
  }
  return crossing == 0 ? most : std::max({most, crossing / exits_rate, exits_held / exits});
}

// Amounts that cross each address bit, and then each level boundary, in each direction.
class Crossings {
 public:
  static constexpr std::size_t kCuts = 2 * CompactionNetwork::kCuts;

  void add(const CompactionNetwork& network, NodeId from, NodeId to, double amount) {
    network.for_each_cut(from, to, [&](unsigned cut, bool downwards) {
      amounts_[2 * cut + (downwards ? 1 : 0)] += amount;
    });
  }

  double operator[](std::size_t cut) const { return amounts_[cut]; }

 private:
  std::array<double, kCuts> amounts_{};
};

}  // namespace

double load_alone(const CompactionNetwork& network, const Job& job, const Partition& target) {
  const std::vector<NodeId> sources = nodes_of(network.geometry, job.partition);
  const std::vector<NodeId> targets = targets_of(network.geometry, job.partition, target);
  return job.bytes * std::max(images_a_channel(network, job.partition, sources, targets),
                              images_a_channel(network, target, targets, sources));
}

double cut_load(const CompactionNetwork& network, const Layout& layout, const Targets& targets) {
  const Geometry& geometry = network.geometry;
  double load = 0;
  Crossings bytes;
  for (JobIndex index = 0; index < layout.size(); ++index) {
    const Job& job = layout[index];
    if (job.partition == targets[index]) continue;
    load = std::max(load, load_alone(network, job, targets[index]));
    const std::vector<NodeId> to = targets_of(geometry, job.partition, targets[index]);
    auto next = to.begin();
    for_each_node(geometry, job.partition,
                  [&](NodeId from) { bytes.add(network, from, *next++, job.bytes); });
  }

  Crossings channels;
  for (NodeId node = 0; node < geometry.node_count(); ++node) {
    network.channels.for_each_link(node, [&](ChannelId id, NodeId next) {
      channels.add(network, node, next, network.rate(id));
    });
  }
  for (std::size_t cut = 0; cut < Crossings::kCuts; ++cut) {
    if (bytes[cut] > 0) load = std::max(load, bytes[cut] / channels[cut]);
  }
  return load;
}

}  // namespace flitcube
