#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "sw/routing/drawn/channel_stages.h"
#include "sw/routing/routing.h"
#include "sw/topology/channel_table.h"

namespace flitcube {

// Many routes for each pair of endpoints of any graph, which cannot deadlock together. They take
// the channels' stages in order, and those are chosen to make the routes short. The shape is found
// from the links, so a file is routed like a named network. Two classes are too few for all the
// shortest routes of most graphs, so a pair may get only some of them, or longer ones.
class SafePaths {
 public:
  SafePaths(const Topology& topology, const Context& context);

  bool is_for(const Topology& topology) const;
  // Whether every link out of a leaf starts a shortest route to every other, as in a fat tree. Then
  // one class of virtual channel is enough, and there are no detours.
  bool is_tree() const { return stages_.classes == 1; }
  TurnRule turns() const;

  // All of these take two different endpoints.
  std::size_t least_hops(NodeId source, NodeId target) const;
  // One of the shortest. At each node, every link that one of them takes is equally likely.
  void append_shortest(NodeId source, NodeId target, Random& random, Route& route) const;
  // By way of a random endpoint's router, or on a dragonfly of a random neighbour.
  void append_detour(NodeId source, NodeId target, Random& random, Route& route) const;
  // Gives any path the classes that make it one of these routes. False if there are none.
  bool assign_classes(NodeId source, std::span<Hop> path, Random& random) const;

 private:
  // To one target: the hops from each linked node, for each phase that a route may have reached.
  using Distances = std::vector<std::uint16_t>;
  static constexpr std::uint16_t kFar = 0xffff;

  // The end of a route that is being drawn.
  struct Walk {
    NodeId node = 0;
    unsigned phase = 0;
    std::vector<ChannelId> channels;
  };

  void choose_stages(const Context& context);
  Distances distances_to(NodeId goal, const ChannelStages& stages) const;
  // From every leaf to each of `goals`; the greatest number if some pair has no route.
  std::uint64_t total_hops(std::span<const NodeId> goals, const ChannelStages& stages) const;
  bool all_links_lead_to(NodeId goal, const ChannelStages& stages) const;
  bool fill_tables(const Context& context);

  std::uint16_t distance(NodeId goal, NodeId node, unsigned phase) const {
    return tables_[goal][ranks_[node] * stages_.phases() + phase];
  }
  // phases() or more if it is too late for that channel.
  unsigned phase_after(unsigned phase, ChannelId channel) const;
  template <typename Accept>
  void step(Walk& walk, Random& random, Accept accept) const;
  void step_towards(NodeId goal, Walk& walk, Random& random) const;
  void finish(NodeId source, NodeId target, Walk walk, Random& random, Route& route) const;

  ChannelTable wiring_;
  // Less the links of endpoints that have no other. Those only start or end a route.
  ChannelTable core_;
  // For each endpoint: itself, or the node at the end of such a link. These are the leaves.
  std::vector<NodeId> homes_;
  std::vector<NodeId> leaves_;
  // Of each node of the core, among those.
  std::vector<std::uint32_t> ranks_;
  std::size_t core_nodes_ = 0;
  ChannelStages stages_;
  // By node, for the leaves.
  std::vector<Distances> tables_;
};

// From the context's memo if they are there. Throws InputError, in the name of `policy`, if the
// network is past kMaxGraphNodes or lacks the virtual channels.
std::shared_ptr<const SafePaths> safe_paths_for(const RoutingContext& context,
                                                std::string_view policy);

}  // namespace flitcube
