#pragma once

#include <cstdint>
#include <vector>

#include "sw/topology/channel_table.h"

namespace flitcube {

// Sorts channels into stages, none of which holds a cycle. Routes that take the stages in order,
// once in each class of virtual channel, cannot wait for each other in a circle.
struct ChannelStages {
  unsigned count = 0;
  // 1 or 2. With one, every hop may take any virtual channel.
  unsigned classes = 0;
  // By ChannelId.
  std::vector<std::uint8_t> of;
  // Of a dragonfly: the group of each node. Otherwise empty.
  std::vector<NodeId> groups;

  // A stage in a class: those of the lower class come first.
  unsigned phases() const { return count * classes; }
};

// A route climbs towards `root` and then descends. That suits any connected graph.
ChannelStages up_then_down(const ChannelTable& wiring, NodeId root, unsigned classes);

// Those that suit the shape of this graph, if it has one, for two classes. A product takes its
// dimensions in turn. A dragonfly takes a link between groups and then one within a group, so a
// shortest route fits (local, global, local), and so does one by way of a third group.
std::vector<ChannelStages> stages_by_shape(const ChannelTable& wiring, NodeId root);

}  // namespace flitcube
