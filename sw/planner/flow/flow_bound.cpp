#include "sw/planner/flow/flow_bound.h"

#include <boost/pending/disjoint_sets.hpp>
// The sparse graph hides the get() that the disjoint sets use, unless it comes after them.
#include <algorithm>
#include <bit>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>

namespace flitcube {
namespace {

using FlowGraph =
    boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                       boost::no_property, std::uint32_t, std::uint32_t>;
using FlowArc = FlowGraph::edge_descriptor;

// Flow for each pair, as a fraction, so that capacities are whole numbers.
struct Share {
  std::int64_t channels = 0;
  std::int64_t pairs = 1;
};

// How many of the lowest bits of the nodes' numbers can be flipped with no change to the links,
// their widths or the surpluses.
unsigned symmetric_bits(const ChannelTable& wiring, const std::vector<std::int64_t>& widths,
                        const std::vector<int>& surplus) {
  const auto mirrors = [&](NodeId node, NodeId flips) {
    if (surplus[node] != surplus[node ^ flips]) return false;
    for (unsigned port = 0; port < wiring.port_count(); ++port) {
      const ChannelId own = wiring.id(node, port);
      const ChannelId other = wiring.id(node ^ flips, port);
      const NodeId far = wiring.far_node(own) ^ (wiring.works(own) ? flips : 0);
      if (far != wiring.far_node(other) || widths[own] != widths[other]) return false;
    }
    return true;
  };
  unsigned bits = std::countr_zero(wiring.node_count());
  for (NodeId node = 0; node < wiring.node_count(); ++node) {
    while (bits > 0 && !mirrors(node, node % (NodeId{1} << bits))) --bits;
  }
  return bits;
}

// The channels, a source that feeds the nodes with a surplus, and a sink that drains the others.
// The mean of a flow's mirror images is a flow too, so one node stands for all of its images.
class FlowNetwork {
 public:
  FlowNetwork(const ChannelTable& wiring, const std::vector<std::int64_t>& widths,
              const std::vector<int>& surplus) {
    const unsigned bits = symmetric_bits(wiring, widths, surplus);
    source_ = wiring.node_count() >> bits;
    sink_ = source_ + 1;
    for (NodeId node = 0; node < source_; ++node) {
      const auto first = static_cast<std::ptrdiff_t>(arcs_.size());
      wiring.for_each_link(node << bits, [&](ChannelId id, NodeId far) {
        const Edge arc(node, far >> bits);
        if (arc.second == node) return;
        const std::size_t index =
            std::find(arcs_.begin() + first, arcs_.end(), arc) - arcs_.begin();
        if (index == arcs_.size()) {
          arcs_.push_back(arc);
          arc_widths_.push_back(0);
        }
        arc_widths_[index] += widths[id];
      });
      surplus_.push_back(surplus[node << bits]);
      if (surplus_[node] != 0) arcs_.emplace_back(node, surplus_[node] > 0 ? source_ : sink_);
      arc_widths_.resize(arcs_.size());
    }
    for (const NodeId end : {source_, sink_}) {
      for (NodeId node = 0; node < source_; ++node) {
        if (end == source_ ? surplus_[node] > 0 : surplus_[node] < 0) arcs_.emplace_back(end, node);
      }
    }
    graph_ = FlowGraph(boost::edges_are_sorted, arcs_.begin(), arcs_.end(), sink_ + 1);
    pair_up_arcs();
  }

  // The cut that falls furthest short of carrying `share`; nothing if none does.
  std::optional<Share> tighter_than(Share share) const {
    const std::vector<bool> inside = source_side_of_min_cut(share);
    Share cut{0, 0};
    for (NodeId node = 0; node < source_; ++node) cut.pairs += inside[node] ? surplus_[node] : 0;
    for (std::size_t index = 0; index < arc_widths_.size(); ++index) {
      const auto [from, to] = arcs_[index];
      if (inside[from] && !inside[to]) cut.channels += arc_widths_[index];
    }
    if (cut.channels * share.pairs >= share.channels * cut.pairs) return std::nullopt;
    return cut;
  }

 private:
  void pair_up_arcs() {
    reverses_.resize(arcs_.size());
    for (std::uint32_t index = 0; index < arcs_.size(); ++index) {
      const auto [from, to] = arcs_[index];
      if (from < to) continue;
      const FlowArc back = boost::edge(to, from, graph_).first;
      reverses_[index] = back;
      reverses_[back.idx] = FlowArc(from, index);
    }
  }

  std::int64_t capacity(std::size_t index, Share share) const {
    const Edge arc = arcs_[index];
    if (arc.first == source_) return surplus_[arc.second] * share.channels;
    if (arc.second == sink_) return -surplus_[arc.first] * share.channels;
    return arc.first == sink_ || arc.second == source_ ? 0 : arc_widths_[index] * share.pairs;
  }

  std::vector<bool> source_side_of_min_cut(Share share) const {
    std::vector<std::int64_t> capacities;
    capacities.reserve(arcs_.size());
    for (std::size_t arc = 0; arc < arcs_.size(); ++arc) capacities.push_back(capacity(arc, share));
    std::vector<std::int64_t> residuals(arcs_.size());
    std::vector<boost::default_color_type> colors(sink_ + 1);
    const auto by_arc = [&](auto& values) {
      return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, graph_));
    };
    boost::boykov_kolmogorov_max_flow(graph_, by_arc(capacities), by_arc(residuals),
                                      by_arc(reverses_), colors.data(),
                                      get(boost::vertex_index, graph_), source_, sink_);
    std::vector<bool> inside(sink_ + 1);
    for (NodeId node = 0; node < source_; ++node) inside[node] = colors[node] == boost::black_color;
    return inside;
  }

  std::vector<int> surplus_;
  NodeId source_ = 0;
  NodeId sink_ = 0;
  std::vector<Edge> arcs_;
  std::vector<std::int64_t> arc_widths_;
  FlowGraph graph_;
  std::vector<FlowArc> reverses_;
};

// Newton's method: each minimum cut gives the next, lower guess, and the last one is exact.
double largest_share(const ChannelTable& wiring, const std::vector<Edge>& pairs,
                     const std::vector<std::int64_t>& widths) {
  std::vector<int> surplus(wiring.node_count());
  Share share{std::numeric_limits<std::int64_t>::max(), 1};
  for (const auto& [from, to] : pairs) {
    ++surplus[from];
    --surplus[to];
    std::int64_t out = 0;
    std::int64_t in = 0;
    wiring.for_each_link(from, [&](ChannelId id, NodeId) { out += widths[id]; });
    wiring.for_each_link(to, [&](ChannelId id, NodeId) { in += widths[wiring.opposite(id)]; });
    share.channels = std::min({share.channels, out, in});
  }
  const FlowNetwork network(wiring, widths, surplus);
  while (const auto tighter = network.tighter_than(share)) share = *tighter;
  return static_cast<double>(share.channels) / static_cast<double>(share.pairs);
}

// Takes links into an empty network, fastest first, until they join a pair.
double fastest_path(const ChannelTable& wiring, const std::vector<Edge>& pairs,
                    const std::vector<double>& rates) {
  std::map<double, std::vector<ChannelId>, std::greater<>> by_rate;
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    if (wiring.works(id)) by_rate[rates[id]].push_back(id);
  }
  boost::disjoint_sets_with_storage<> parts(wiring.node_count());
  const auto is_joined = [&](Edge pair) {
    return parts.find_set(pair.first) == parts.find_set(pair.second);
  };
  for (const auto& [rate, channels] : by_rate) {
    for (const ChannelId id : channels)
      parts.union_set(wiring.channel(id).node, wiring.far_node(id));
    if (std::ranges::any_of(pairs, is_joined)) return rate;
  }
  return 0;
}

}  // namespace

double flow_bound(const ChannelTable& wiring, const std::vector<Edge>& pairs) {
  return largest_share(wiring, pairs, std::vector<std::int64_t>(wiring.id_count(), 1));
}

double flow_bound(const ChannelTable& wiring, const std::vector<Edge>& pairs,
                  const std::vector<double>& rates) {
  // Every number up to 16 divides it, so the usual rates are exact.
  constexpr double kFullWidth = 720'720;
  constexpr double kRoundingError = 1e-6;
  const double fastest = fastest_path(wiring, pairs, rates);
  std::vector<std::int64_t> widths;
  widths.reserve(rates.size());
  for (const double rate : rates) {
    widths.push_back(
        std::llround(std::ceil(std::min(rate, fastest) * kFullWidth - kRoundingError)));
  }
  return largest_share(wiring, pairs, widths) / kFullWidth;
}

unsigned fewest_rounds(double bound) {
  // Less than any fraction that a cut can have, and more than the error of the division.
  constexpr double kSlack = 1e-9;
  return static_cast<unsigned>(std::ceil(1 / bound - kSlack));
}

}  // namespace flitcube
