#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "app/networks/file_graph.h"
#include "models/config/config.h"
#include "sw/routing/routing.h"

namespace flitcube {

// The routing keeps a port for each pair of routers.
inline constexpr std::size_t kMaxAnynetRouters = 4096;

// BookSim's `min` routing. Each router searches for the least latency to every other, settling
// routers by their distance and then by their number in the file, and keeps the first way that it
// finds. A packet takes the first link of that way, and asks again at the next router.
//
// So every leaf of a leaf-spine network uses the first spine alone. These routes can deadlock, here
// as in BookSim.
class AnynetRouting final : public Routing {
 public:
  // `topology` must outlive this. `routers` are all of its own, by rising number.
  AnynetRouting(const Topology& topology, const Config& config, std::vector<AnynetRouter> routers);

  Legs legs() const override { return Legs::kPlanned; }
  // On any virtual channel.
  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override;

  // Of the longest route, between routers.
  std::size_t most_hops() const { return most_hops_; }
  // The file's numbers of routers whose links each wait for the next. Empty if no routes do so.
  const std::vector<NodeId>& cycle() const { return cycle_; }

 private:
  // An index into `routers_`.
  using Rank = NodeId;

  struct Way {
    Rank to = 0;
    unsigned cycles = 0;
  };

  void search_from(Rank start);
  void follow_all_routes();
  Port port(Rank at, Rank target) const { return ports_[target * routers_.size() + at]; }

  const Topology& topology_;
  std::vector<AnynetRouter> routers_;
  // By node: that of its router.
  std::vector<Rank> ranks_;
  // By router and port.
  std::vector<std::vector<std::optional<Way>>> ways_;
  std::vector<Port> ports_;
  std::size_t most_hops_ = 0;
  std::vector<NodeId> cycle_;
};

}  // namespace flitcube
