#include "app/peers/booksim_anynet.h"

#include <algorithm>
#include <functional>
#include <queue>
#include <utility>

#include "models/config/link_timing.h"
#include "sw/topology/channel_dependencies.h"
#include "sw/topology/endpoints.h"
#include "sw/topology/link_table.h"

namespace flitcube {
namespace {

constexpr unsigned kNotReached = ~0U;

}  // namespace

AnynetRouting::AnynetRouting(const Topology& topology, const Config& config,
                             std::vector<AnynetRouter> routers)
    : topology_(topology),
      routers_(std::move(routers)),
      ranks_(topology.node_count()),
      ways_(routers_.size(), std::vector<std::optional<Way>>(topology.port_count())),
      ports_(routers_.size() * routers_.size()) {
  for (Rank rank = 0; rank < routers_.size(); ++rank) ranks_.at(routers_[rank].node) = rank;
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) {
    ranks_[node] = ranks_[topology.router_of(node)];
  }
  for_each_channel(topology, [&](Channel channel) {
    if (!joins_routers(topology, channel)) return;
    ways_[ranks_[channel.node]][channel.port] =
        Way{ranks_[topology.reverse(channel).value().node],
            link_timing(config, topology, channel).wire.cycles};
  });
  for (Rank start = 0; start < routers_.size(); ++start) search_from(start);
  follow_all_routes();
}

void AnynetRouting::search_from(Rank start) {
  using Reached = std::pair<unsigned, Rank>;
  std::priority_queue<Reached, std::vector<Reached>, std::greater<>> unsettled;
  std::vector<unsigned> distances(routers_.size(), kNotReached);
  distances[start] = 0;
  for (unsettled.emplace(0, start); !unsettled.empty();) {
    const auto [distance, at] = unsettled.top();
    unsettled.pop();
    if (distance != distances[at]) continue;
    for (std::size_t out = 0; out < ways_[at].size(); ++out) {
      const std::optional<Way>& way = ways_[at][out];
      if (!way || distance + way->cycles >= distances[way->to]) continue;
      distances[way->to] = distance + way->cycles;
      ports_[way->to * routers_.size() + start] =
          at == start ? static_cast<Port>(out) : port(start, at);
      unsettled.emplace(distances[way->to], way->to);
    }
  }
}

// Routes to one target merge, so each is followed only until it meets an earlier one.
void AnynetRouting::follow_all_routes() {
  std::vector<Rank> ends(ranks_.begin(), ranks_.begin() + topology_.endpoint_count());
  std::ranges::sort(ends);
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());

  ChannelDependencies dependencies(topology_);
  std::vector<unsigned> hops;
  std::vector<Rank> trail;
  Route turn;
  for (const Rank target : ends) {
    const auto after = [&](Rank at) { return ways_[at][port(at, target)].value().to; };
    hops.assign(routers_.size(), kNotReached);
    hops[target] = 0;
    for (const Rank source : ends) {
      for (Rank at = source; hops[at] == kNotReached; at = after(at)) trail.push_back(at);
      for (; !trail.empty(); trail.pop_back()) {
        const Rank at = trail.back();
        hops[at] = hops[after(at)] + 1;
        if (after(at) == target) continue;
        turn = {{port(at, target)}, {port(after(at), target)}};
        dependencies.add(routers_[at].node, turn);
      }
      most_hops_ = std::max<std::size_t>(most_hops_, hops[source]);
    }
  }
  for (const Channel channel : dependencies.cycle().value_or(std::vector<Channel>{})) {
    cycle_.push_back(routers_[ranks_[channel.node]].number);
  }
}

void AnynetRouting::append_route(NodeId source, NodeId target, Random& /*random*/,
                                 Route& route) const {
  if (source == target) return;
  if (!topology_.has_router(source)) route.push_back({0});
  for (Rank at = ranks_[source]; at != ranks_[target];) {
    route.push_back({port(at, ranks_[target])});
    at = ways_[at][route.back().port].value().to;
  }
  if (topology_.has_router(target)) return;
  route.push_back({topology_.reverse({target, 0}).value().port});
}

}  // namespace flitcube
