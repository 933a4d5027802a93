#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sw/topology/topology.h"

namespace flitcube {

// The endpoints that a job or some traffic runs on, on any network.
struct Place {
  // By rank.
  std::vector<NodeId> nodes;
  // If it was named as one. `nodes` are then its nodes_of().
  std::optional<Partition> partition;

  friend bool operator==(const Place&, const Place&) = default;
};

// Reads a subcube, a BH partition, or a list such as `nodes:0-7,12`, whose ranks are in the order
// written; a range may fall. Throws InputError with the rule that the text breaks.
Place parse_place(const Topology& topology, std::string_view text);
std::string to_string(const Topology& topology, const Place& place);

Place place_of(const Geometry& geometry, const Partition& partition);
Place whole_network(const Topology& topology);

// Where each node of `from` goes: between two partitions so that neighbours stay neighbours, and
// otherwise to the node of its rank. Throws InputError if the sizes or shapes differ.
std::vector<NodeId> targets_of(const Topology& topology, const Place& from, const Place& to);

}  // namespace flitcube
