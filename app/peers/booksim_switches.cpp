#include "app/peers/booksim_switches.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/topology/kinds/dragonfly.h"
#include "sw/topology/kinds/fat_tree.h"
#include "sw/topology/kinds/flattened_butterfly.h"
#include "sw/topology/link_table.h"

namespace flitcube {
namespace {

unsigned gap_between(unsigned one, unsigned other) {
  return std::max(one, other) - std::min(one, other);
}

bool has_noc_latency(BookSimKeys& keys) {
  return keys.integer("use_noc_latency", 0, kMaxNodes) == 1;
}

// The next switch on the way from one to another, taking the lowest dimension first or the highest.
using GridStep = std::function<NodeId(NodeId at, NodeId goal, bool lowest_first)>;

void walk_in_order(SwitchWalk& walk, NodeId goal, const GridStep& step, bool lowest_first = true,
                   VcClass vc_class = VcClass::kAny) {
  while (walk.at() != goal) walk.go(step(walk.at(), goal, lowest_first), vc_class);
}

// Each order of the dimensions has a class of its own.
BookSimRoutes in_either_order(std::string_view function, const GridStep& step) {
  const auto steer = [step](SwitchWalk& walk, NodeId target, Random& random) {
    const bool lowest_first = random.below(2) == 0;
    walk_in_order(walk, walk.switch_of(target), step, lowest_first,
                  lowest_first ? VcClass::kLower : VcClass::kUpper);
    walk.leave(target);
  };
  return {.function = function, .steer = steer, .takes_classes = true};
}

// Nodes are numbered along the rows of a chip. Each switch has a square tile of them, `tile` wide,
// and there are `row` switches side by side.
std::vector<NodeId> tiled_homes(NodeId switches, unsigned row, unsigned tile) {
  std::vector<NodeId> homes(std::size_t{switches} * tile * tile);
  for (NodeId node = 0; node < homes.size(); ++node) {
    homes[node] = node / (row * tile) / tile * row + node % (row * tile) / tile;
  }
  return homes;
}

// The width of a tile. BookSim stops unless tiles and the chip are square.
unsigned read_tile(BookSimKeys& keys, unsigned nodes) {
  const auto tile = static_cast<unsigned>(keys.integer("xr", 1, kMaxPorts));
  const std::int64_t height = keys.integer("yr", 1, kMaxPorts);
  if (height != tile) keys.refuse("yr", "BookSim needs it to equal xr");
  if (tile * height != nodes) keys.refuse("c", "BookSim needs it to be xr times yr");
  if (keys.integer("x", 1, kMaxNodes) != keys.integer("y", 1, kMaxNodes)) {
    keys.refuse("y", "BookSim needs it to equal x");
  }
  return tile;
}

// `nca` climbs by links drawn at random.
BookSimSwitches read_fat_tree(BookSimKeys& keys) {
  const auto k = static_cast<unsigned>(keys.integer("k", 2, kMaxNodes));
  const auto n = static_cast<unsigned>(keys.integer("n", 1, kMaxDimensions));
  const FatTree tree(k, n);
  const auto any_way_up = [tree, k](SwitchWalk& walk, NodeId target, Random& random) {
    tree.walk_to(target, walk, [&](unsigned) { return random.below(k); });
    walk.leave(target);
  };
  return {.name = fmt::format("fattree:{},{}", k, n),
          .plan = tree.plan(),
          .routes = {{"nca", any_way_up}, {.function = "anca", .nearest_function = "nca"}},
          .most_hops = 2 * n - 1};
}

// `min` takes virtual channel 0 up to the global link, and 1 from there to the target.
BookSimSwitches read_dragonfly(BookSimKeys& keys) {
  constexpr unsigned kLocalCycles = 10;
  constexpr unsigned kGlobalCycles = 100;
  const auto k = static_cast<unsigned>(keys.integer("k", 1, kMaxPorts));
  if (keys.integer("n", 1, kMaxDimensions) != 1) keys.refuse("n", "BookSim's dragonfly needs 1");
  const Dragonfly fly(k, 2 * k, k);
  const auto climb_at_global_link = [fly](SwitchWalk& walk, NodeId target, Random&) {
    VcClass vc_class = VcClass::kLower;
    for (const NodeId goal = walk.switch_of(target); walk.at() != goal;) {
      const NodeId next = fly.next_switch(walk.at(), goal);
      if (fly.group_of(next) != fly.group_of(walk.at())) vc_class = VcClass::kUpper;
      walk.go(next, vc_class);
    }
    walk.leave(target, vc_class);
  };
  const auto cycles = [fly](NodeId one, NodeId other) {
    return fly.group_of(one) == fly.group_of(other) ? kLocalCycles : kGlobalCycles;
  };
  return {.name = fmt::format("booksim-dragonfly:{0},{1},{0}", k, 2 * k),
          .plan = fly.plan(),
          .link_cycles = cycles,
          .routes = {{.function = "min",
                      .steer = climb_at_global_link,
                      .is_fixed = true,
                      .takes_classes = true,
                      .takes_two_vcs = true},
                     {.function = "ugal", .nearest_policy = "ugal"}},
          .most_hops = 4};
}

std::vector<BookSimRoutes> flatfly_routes(const FlattenedButterfly& fly, NodeId switches) {
  const GridStep step = std::bind_front(&FlattenedButterfly::next_switch, fly);
  // A packet that comes by its target on the first leg stays there.
  const auto valiant = [step, switches](SwitchWalk& walk, NodeId target, Random& random) {
    const NodeId goal = walk.switch_of(target);
    for (const NodeId middle = random.below(switches); walk.at() != middle && walk.at() != goal;) {
      walk.go(step(walk.at(), middle, true), VcClass::kLower);
    }
    walk_in_order(walk, goal, step, true, VcClass::kUpper);
    walk.leave(target);
  };
  return {{"ran_min"},
          in_either_order("xyyx", step),
          {.function = "valiant", .steer = valiant, .takes_classes = true},
          {.function = "adaptive_xyyx", .nearest_function = "xyyx"},
          {.function = "ugal", .nearest_policy = "ugal"},
          {.function = "ugal_pni", .nearest_policy = "ugal"},
          {.function = "ugal_xyyx", .nearest_policy = "ugal"}};
}

// With `use_noc_latency`, a link takes a cycle for each node that it spans on the chip.
BookSimSwitches read_flatfly(BookSimKeys& keys) {
  const auto k = static_cast<unsigned>(keys.integer("k", 2, kMaxNodes));
  const auto n = static_cast<unsigned>(keys.integer("n", 1, 4));
  const auto c = static_cast<unsigned>(keys.integer("c", 1, kMaxPorts));
  const unsigned tile = read_tile(keys, c);
  const auto row = static_cast<unsigned>(keys.integer("x", 1, kMaxNodes));
  const FlattenedButterfly fly(k, n, c);
  const NodeId switches = bounded_power(k, n);
  BookSimSwitches network{.name = fmt::format("booksim-flatfly:{},{},{}", k, n, c),
                          .plan = fly.plan(),
                          .routes = flatfly_routes(fly, switches),
                          .most_hops = 2 * n + 1};
  if (switches % row != 0) {
    keys.refuse("x", fmt::format("the {} routers must fill rows of that length", switches));
  } else if (tile * tile == c) {
    network.plan.homes = tiled_homes(switches, row, tile);
  }
  if (!has_noc_latency(keys)) return network;
  network.link_cycles = [row, tile](NodeId one, NodeId other) {
    return tile * (gap_between(one % row, other % row) + gap_between(one / row, other / row));
  };
  // The switch is in the middle of its tile, and reaches the nodes round it in one cycle.
  network.plug_cycles = [row, tile](NodeId node) {
    const auto further = [tile](unsigned place) {
      const unsigned half_steps = gap_between(2 * (place % tile), tile - 1);
      return (std::max(half_steps, 1U) - 1) / 2;
    };
    return 1 + further(node) + further(node / (row * tile));
  };
  return network;
}

// A mesh with `side` switches in each row and column. With `expresses`, those on its edges also
// have links that span half of that edge.
GridStep cmesh_step(unsigned side, bool expresses) {
  return [side, expresses](NodeId at, NodeId goal, bool x_first) -> NodeId {
    const bool along_x = x_first ? at % side != goal % side : at / side == goal / side;
    const NodeId stride = along_x ? 1 : side;
    const unsigned from = at / stride % side;
    const unsigned to = goal / stride % side;
    const unsigned lane = along_x ? at / side : at % side;
    const bool is_express =
        expresses && (lane == 0 || lane == side - 1) && gap_between(from, to) >= side / 2;
    const NodeId span = stride * (is_express ? side / 2 : 1);
    return from < to ? at + span : at - span;
  };
}

SwitchPlan cmesh_plan(unsigned side) {
  SwitchPlan plan{tiled_homes(side * side, side, 2)};
  for (unsigned lane = 0; lane < side; ++lane) {
    const auto link = [&](unsigned from, unsigned to) {
      plan.links.emplace_back(lane * side + from, lane * side + to);
      plan.links.emplace_back(from * side + lane, to * side + lane);
    };
    const bool has_expresses = side % 2 == 0 && (lane == 0 || lane == side - 1);
    for (unsigned place = 0; place + 1 < side; ++place) {
      link(place, place + 1);
      if (has_expresses && place < side / 2) link(place, place + side / 2);
    }
  }
  plan.rule = [step = cmesh_step(side, false)](SwitchWalk& walk, NodeId target) {
    walk_in_order(walk, walk.switch_of(target), step);
  };
  return plan;
}

// Each switch has a tile of 2 by 2 nodes. Lengths are counted in nodes, so with `use_noc_latency` a
// link between neighbours takes 2 cycles.
BookSimSwitches read_cmesh(BookSimKeys& keys) {
  const auto k = static_cast<unsigned>(keys.integer("k", 2, kMaxNodes));
  if (keys.integer("n", 1, kMaxDimensions) != 2) keys.refuse("n", "BookSim's cmesh needs 2");
  const auto c = static_cast<unsigned>(keys.integer("c", 1, kMaxPorts));
  if (c != 4) keys.refuse("c", "BookSim's cmesh needs 4");
  read_tile(keys, c);
  const std::string name = fmt::format("booksim-cmesh:{0}x{0}", k);
  require_within_limits(name, 5 * bounded_power(k, 2), 8);

  const auto in_order = [step = cmesh_step(k, true)](SwitchWalk& walk, NodeId target, Random&) {
    walk_in_order(walk, walk.switch_of(target), step);
    walk.leave(target);
  };
  BookSimRoutes dor{.function = "dor", .steer = in_order, .is_fixed = true};
  BookSimRoutes xy_yx = in_either_order("xy_yx", cmesh_step(k, true));
  if (k > 4) xy_yx.fault = "with k above 4, BookSim sends some packets to and fro for ever";
  if (k % 2 == 1) dor.fault = xy_yx.fault = "with an odd k, BookSim's express links do not pair up";
  BookSimSwitches network{.name = name,
                          .plan = cmesh_plan(k),
                          .routes = {dor,
                                     {"dor_no_express"},
                                     xy_yx,
                                     in_either_order("xy_yx_no_express", cmesh_step(k, false))},
                          .most_hops = 2 * k - 1};
  if (!has_noc_latency(keys)) return network;
  network.link_cycles = [k](NodeId one, NodeId other) {
    return 2 * (gap_between(one % k, other % k) + gap_between(one / k, other / k));
  };
  return network;
}

// A butterfly's nodes send into its first stage and receive from its last, but an endpoint here has
// one link. So one switch stands for a router of each of those two stages. They share no input and
// no output, and so do not meet in it.
BookSimSwitches read_butterfly(BookSimKeys& keys) {
  const auto k = static_cast<unsigned>(keys.integer("k", 2, kMaxNodes));
  const auto n = static_cast<unsigned>(keys.integer("n", 1, kMaxDimensions));
  const std::string name = fmt::format("booksim-fly:{},{}", k, n);
  const NodeId width = bounded_power(k, n - 1);
  const unsigned columns = std::max(n - 1, 1U);
  require_within_limits(name, std::uint64_t{width} * (k + columns),
                        k * std::min(n, 3U) - (n == 3 ? 1 : 0));

  // Each stage sets one digit of a switch's place, from the highest down.
  const auto after = [=](NodeId at, NodeId stride, unsigned digit) -> NodeId {
    return (at + (digit - at / stride % k) * stride + width) % (columns * width);
  };
  SwitchPlan plan{consecutive_homes(width, k)};
  for (NodeId stride = width / k, first = 0; stride > 0; stride /= k, first += width) {
    for (NodeId at = first; at < first + width; ++at) {
      for (unsigned digit = 0; digit < k; ++digit) {
        const NodeId next = after(at, stride, digit);
        plan.links.emplace_back(std::min(at, next), std::max(at, next));
      }
    }
  }
  plan.rule = [=](SwitchWalk& walk, NodeId target) {
    for (NodeId stride = width / k; stride > 0; stride /= k) {
      walk.go(after(walk.at(), stride, target / k / stride % k));
    }
  };
  // Unlike a network's own routes, these also take a packet to its source through all stages.
  const auto by_tag = [rule = plan.rule](SwitchWalk& walk, NodeId target, Random&) {
    rule(walk, target);
    walk.leave(target);
  };
  return {.name = name,
          .plan = std::move(plan),
          .routes = {{"dest_tag", n > 1 ? by_tag : Steering(), true}},
          .most_hops = n,
          .is_one_way = n > 1};
}

class SteeredRouting final : public Routing {
 public:
  SteeredRouting(const Topology& topology, BookSimRoutes routes)
      : links_(topology), endpoints_(topology.endpoint_count()), routes_(std::move(routes)) {}

  Legs legs() const override { return routes_.is_fixed ? Legs::kPlanned : Legs::kUnknown; }
  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    SwitchWalk walk(links_, endpoints_, source, route);
    routes_.steer(walk, target, random);
  }

 private:
  ChannelTable links_;
  NodeId endpoints_;
  BookSimRoutes routes_;
};

}  // namespace

std::unique_ptr<Topology> BookSimSwitches::make(unsigned vcs) const {
  std::unique_ptr<Topology> topology = make_switch_network(name, plan, vcs);
  if (!link_cycles) return topology;
  const NodeId endpoints = topology->endpoint_count();
  LinkTable table(*topology);
  for_each_channel(*topology, [&](Channel channel) {
    const NodeId far = topology->reverse(channel).value().node;
    if (const NodeId low = std::min(channel.node, far); low >= endpoints) {
      table[channel].cycles = link_cycles(channel.node - endpoints, far - endpoints);
      if (table[channel].cycles > kMaxWireCycles) {
        throw InputError(fmt::format("a link of {} takes {} cycles, past the limit of {}", name,
                                     table[channel].cycles, kMaxWireCycles));
      }
    } else if (plug_cycles && plug_cycles(low) > 1) {
      table[channel].cycles = plug_cycles(low);
    }
  });
  return with_link_traits(std::move(topology), std::move(table));
}

const std::vector<BookSimSwitchKind>& booksim_switch_kinds() {
  static const std::vector<BookSimSwitchKind> kKinds{{"fattree", read_fat_tree},
                                                     {"dragonflynew", read_dragonfly},
                                                     {"flatfly", read_flatfly},
                                                     {"cmesh", read_cmesh},
                                                     {"fly", read_butterfly}};
  return kKinds;
}

std::shared_ptr<const Routing> steered_routing(const Topology& topology,
                                               const BookSimRoutes& routes) {
  return std::make_shared<SteeredRouting>(topology, routes);
}

}  // namespace flitcube
