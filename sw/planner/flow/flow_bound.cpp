#include "sw/planner/flow/flow_bound.h"

#include <algorithm>
#include <boost/graph/boykov_kolmogorov_max_flow.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <cstdint>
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

// The channels, a source that feeds the nodes with a surplus, and a sink that drains the others.
class FlowNetwork {
 public:
  FlowNetwork(const ChannelTable& wiring, std::vector<int> surplus)
      : wiring_(wiring),
        surplus_(std::move(surplus)),
        source_(wiring.node_count()),
        sink_(source_ + 1) {
    for (NodeId node = 0; node < source_; ++node) {
      wiring.for_each_link(node, [&](ChannelId, NodeId far) { arcs_.emplace_back(node, far); });
      if (surplus_[node] != 0) arcs_.emplace_back(node, surplus_[node] > 0 ? source_ : sink_);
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
    for (NodeId node = 0; node < source_; ++node) {
      if (!inside[node]) continue;
      cut.pairs += surplus_[node];
      wiring_.for_each_link(node,
                            [&](ChannelId, NodeId far) { cut.channels += inside[far] ? 0 : 1; });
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

  std::int64_t capacity(Edge arc, Share share) const {
    if (arc.first == source_) return surplus_[arc.second] * share.channels;
    if (arc.second == sink_) return -surplus_[arc.first] * share.channels;
    return arc.first == sink_ || arc.second == source_ ? 0 : share.pairs;
  }

  std::vector<bool> source_side_of_min_cut(Share share) const {
    std::vector<std::int64_t> capacities;
    capacities.reserve(arcs_.size());
    for (const Edge& arc : arcs_) capacities.push_back(capacity(arc, share));
    std::vector<std::int64_t> residuals(arcs_.size());
    std::vector<boost::default_color_type> colors(sink_ + 1);
    const auto by_arc = [&](auto& values) {
      return boost::make_iterator_property_map(values.begin(), get(boost::edge_index, graph_));
    };
    boost::boykov_kolmogorov_max_flow(graph_, by_arc(capacities), by_arc(residuals),
                                      by_arc(reverses_), colors.data(),
                                      get(boost::vertex_index, graph_), source_, sink_);
    std::vector<bool> inside(source_);
    for (NodeId node = 0; node < source_; ++node) inside[node] = colors[node] == boost::black_color;
    return inside;
  }

  const ChannelTable& wiring_;
  std::vector<int> surplus_;
  NodeId source_;
  NodeId sink_;
  std::vector<Edge> arcs_;
  FlowGraph graph_;
  std::vector<FlowArc> reverses_;
};

}  // namespace

// Newton's method: each minimum cut gives the next, lower guess, and the last one is exact.
double flow_bound(const ChannelTable& wiring, const std::vector<Edge>& pairs) {
  std::vector<int> surplus(wiring.node_count());
  unsigned fewest_links = wiring.port_count();
  for (const auto& [from, to] : pairs) {
    ++surplus[from];
    --surplus[to];
    fewest_links = std::min({fewest_links, wiring.degree(from), wiring.degree(to)});
  }
  const FlowNetwork network(wiring, std::move(surplus));
  Share share{fewest_links, 1};
  while (const auto tighter = network.tighter_than(share)) share = *tighter;
  return static_cast<double>(share.channels) / static_cast<double>(share.pairs);
}

}  // namespace flitcube
