#include "sw/planner/toll_search.h"

#include <algorithm>
#include <functional>
#include <limits>

namespace flitcube {

TollSearch::TollSearch(const ChannelTable& wiring, const ChannelRates& rates)
    : wiring_(wiring), rates_(rates), top_rate_(std::ranges::max(rates)) {
  for (Side& side : sides_) side.labels.resize(wiring.node_count());
}

// A path with higher tolls is cheaper only if it is faster, so each search shuns the channels that
// are no faster than the last path.
RatedPath TollSearch::cheapest(NodeId from, NodeId to, const std::vector<double>& tolls) {
  RatedPath best{.cost = std::numeric_limits<double>::infinity()};
  for (double too_slow = 0; too_slow < top_rate_;) {
    RatedPath path = least_tolls({from, to}, tolls, too_slow, best.cost * top_rate_);
    if (path.channels.empty()) break;
    too_slow = path.rate;
    if (path.cost < best.cost) best = std::move(path);
  }
  return best;
}

// Dijkstra's search from both ends. The dear channels lie near the ends, and a search from one
// alone would visit the whole network before it paid for the other's.
RatedPath TollSearch::least_tolls(std::array<NodeId, 2> ends, const std::vector<double>& tolls,
                                  double too_slow, double limit) {
  ++search_;
  for (const unsigned end : {0, 1}) {
    sides_[end].labels[ends[end]] = {search_};
    sides_[end].frontier.assign(1, {0, ends[end]});
  }
  NodeId meeting = ChannelTable::kNoNode;
  while (!sides_[0].frontier.empty() && !sides_[1].frontier.empty() &&
         sides_[0].frontier[0].first + sides_[1].frontier[0].first < limit) {
    const bool backward = sides_[1].frontier.size() < sides_[0].frontier.size();
    Side& side = sides_[backward ? 1 : 0];
    const Side& other = sides_[backward ? 0 : 1];
    std::ranges::pop_heap(side.frontier, std::greater());
    const double so_far = side.frontier.back().first;
    const NodeId node = side.frontier.back().second;
    side.frontier.pop_back();
    if (so_far > side.labels[node].toll) continue;
    channels_scanned_ += wiring_.port_count();
    wiring_.for_each_link(node, [&](ChannelId out, NodeId next) {
      const ChannelId id = backward ? wiring_.opposite(out) : out;
      const double toll = so_far + tolls[id];
      Label& label = side.labels[next];
      if (rates_[id] <= too_slow || (label.search == search_ && label.toll <= toll)) return;
      label = {search_, id, toll};
      side.frontier.emplace_back(toll, next);
      std::ranges::push_heap(side.frontier, std::greater());
      if (other.labels[next].search != search_ || toll + other.labels[next].toll >= limit) return;
      limit = toll + other.labels[next].toll;
      meeting = next;
    });
  }
  return meeting == ChannelTable::kNoNode ? RatedPath{} : path_through(meeting, ends, limit);
}

RatedPath TollSearch::path_through(NodeId meeting, std::array<NodeId, 2> ends, double tolls) const {
  RatedPath path{.rate = top_rate_};
  for (NodeId node = meeting; node != ends[0]; node = wiring_.channel(path.channels.back()).node) {
    path.channels.push_back(sides_[0].labels[node].by);
  }
  std::ranges::reverse(path.channels);
  for (NodeId node = meeting; node != ends[1]; node = wiring_.far_node(path.channels.back())) {
    path.channels.push_back(sides_[1].labels[node].by);
  }
  for (const ChannelId id : path.channels) path.rate = std::min(path.rate, rates_[id]);
  path.cost = tolls / path.rate;
  return path;
}

}  // namespace flitcube
