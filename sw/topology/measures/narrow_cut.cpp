#include "sw/topology/measures/narrow_cut.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

namespace flitcube {
namespace {

// Far above the rounding of a sum of widths, and below any real gain.
constexpr double kSlack = 1e-7;

class Cut {
 public:
  // Halves the endpoints by `key`. Each switch joins the endpoint that is nearest to it.
  Cut(const ChannelTable& wiring, const std::vector<double>& widths, NodeId endpoints,
      const std::function<unsigned(NodeId)>& key)
      : wiring_(wiring), widths_(widths), endpoints_(endpoints), is_far_(wiring.node_count()) {
    std::vector<NodeId> order(endpoints);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, key);
    std::vector<bool> placed(wiring.node_count());
    std::fill_n(placed.begin(), endpoints, true);
    for (std::size_t next = 0; next < order.size(); ++next) {
      const NodeId node = order[next];
      if (next < endpoints / 2) is_far_[node] = true;
      wiring.for_each_link(node, [&](ChannelId, NodeId neighbour) {
        if (placed[neighbour]) return;
        placed[neighbour] = true;
        is_far_[neighbour] = is_far_[node];
        order.push_back(neighbour);
      });
    }
  }

  double width() const {
    double total = 0;
    for (ChannelId id = 0; id < wiring_.id_count(); ++id) {
      if (!wiring_.works(id) || !is_far_[wiring_.channel(id).node]) continue;
      if (!is_far_[wiring_.far_node(id)]) total += widths_[id];
    }
    return total;
  }

  // Moves every node across once, best first, and keeps the narrowest even cut on the way
  // (Fiduccia and Mattheyses). False if that is the one it began with.
  bool narrow() {
    std::vector<bool> best = is_far_;
    std::vector<double> gains = gains_of_moves();
    std::vector<NodeId> unmoved(wiring_.node_count());
    std::iota(unmoved.begin(), unmoved.end(), 0);
    int surplus = 0;
    double gained = 0;
    double most_gained = 0;
    while (const auto node = take_best_move(unmoved, gains, surplus)) {
      gained += gains[*node];
      surplus += surplus_of_move(*node);
      is_far_[*node].flip();
      wiring_.for_each_link(*node, [&](ChannelId id, NodeId neighbour) {
        gains[neighbour] += (is_far_[neighbour] == is_far_[*node] ? -2 : 2) * widths_[id];
      });
      if (surplus != 0 || gained <= most_gained + kSlack) continue;
      most_gained = gained;
      best = is_far_;
    }
    is_far_ = std::move(best);
    return most_gained > 0;
  }

 private:
  std::vector<double> gains_of_moves() const {
    std::vector<double> gains(wiring_.node_count());
    for (NodeId node = 0; node < wiring_.node_count(); ++node) {
      wiring_.for_each_link(node, [&](ChannelId id, NodeId neighbour) {
        gains[node] += (is_far_[neighbour] == is_far_[node] ? -1 : 1) * widths_[id];
      });
    }
    return gains;
  }

  // Of endpoints on the far side.
  int surplus_of_move(NodeId node) const { return node >= endpoints_ ? 0 : is_far_[node] ? -1 : 1; }

  std::optional<NodeId> take_best_move(std::vector<NodeId>& unmoved,
                                       const std::vector<double>& gains, int surplus) const {
    auto best = unmoved.end();
    for (auto node = unmoved.begin(); node != unmoved.end(); ++node) {
      if (best != unmoved.end() && gains[*node] <= gains[*best]) continue;
      if (std::abs(surplus + surplus_of_move(*node)) <= 1) best = node;
    }
    if (best == unmoved.end()) return std::nullopt;
    const NodeId node = *best;
    unmoved.erase(best);
    return node;
  }

  const ChannelTable& wiring_;
  const std::vector<double>& widths_;
  NodeId endpoints_;
  std::vector<bool> is_far_;
};

}  // namespace

double search_narrow_cut(const Topology& topology, const std::vector<double>& widths,
                         double enough) {
  const ChannelTable wiring(topology);
  const NodeId endpoints = topology.endpoint_count();
  double narrowest = std::numeric_limits<double>::infinity();
  const auto start_from = [&](const std::function<unsigned(NodeId)>& key) {
    if (narrowest <= enough + kSlack) return;
    Cut cut(wiring, widths, endpoints, key);
    for (bool narrowed = true; narrowed;) narrowed = cut.width() > enough + kSlack && cut.narrow();
    narrowest = std::min(narrowest, cut.width());
  };

  // Numberings mostly follow the structure, and where one does not, distances do.
  start_from([](NodeId node) { return node; });
  NodeId stride = 1;
  for (const unsigned side : topology.sides()) {
    start_from([&](NodeId node) { return node / stride % side; });
    stride *= side;
  }
  for (NodeId bit = 1; bit < endpoints; bit *= 2) {
    start_from([&](NodeId node) { return node & bit; });
  }
  constexpr NodeId kRoots = 8;
  for (NodeId root = 0; root < endpoints; root += divide_rounding_up(endpoints, kRoots)) {
    const std::vector<unsigned> distances = wiring.distances_from(root);
    start_from([&](NodeId node) { return distances[node]; });
  }
  return narrowest;
}

}  // namespace flitcube
