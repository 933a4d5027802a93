#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sw/topology/switched_graph.h"

namespace flitcube {

struct AnynetRouter {
  // In the file, and in the network that is made of it.
  NodeId number = 0;
  NodeId node = 0;
};

// What BookSim's result depends on, beside the graph.
struct AnynetDetails {
  // By rising number.
  std::vector<AnynetRouter> routers;
  // The first line with a node's latency that BookSim does not give to that node; 0 if none has.
  std::uint64_t misread_line = 0;
};

// A network as a graph file gives it, where switches are numbered apart from the endpoints.
struct FileGraph {
  // Added to the number that the file has for a switch.
  static constexpr NodeId kSwitch = NodeId{1} << 31;

  // One direction of the `nth` link between two nodes, from 0.
  struct Way {
    NodeId from = 0;
    NodeId to = 0;
    std::size_t nth = 0;

    friend auto operator<=>(const Way&, const Way&) = default;
  };

  // Each once, and parallel ones the same way round.
  std::vector<Edge> links;
  // As in NodeRoles.
  std::vector<NodeId> plugged;
  // For those that have any.
  std::map<Way, LinkTraits> traits;
  // What the file writes before the number of a switch.
  std::string_view switch_prefix = "s";
  std::optional<AnynetDetails> anynet;
};

// The switches get the numbers after the endpoints, in their order. Throws as make_graph() does.
std::unique_ptr<Topology> make_file_graph(std::string name, FileGraph graph);

// The number of an endpoint. Throws InputError.
NodeId parse_graph_node(std::string_view text);
// That of a switch, without kSwitch.
NodeId parse_graph_switch(std::string_view text, std::string_view what);

}  // namespace flitcube
