#include "sw/routing/drawn/safe_paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "sw/base/input_error.h"
#include "sw/base/invariant.h"
#include "sw/base/text.h"
#include "sw/topology/make_topology.h"

namespace flitcube {
namespace {

constexpr std::uint64_t kNoTotal = ~std::uint64_t{0};
// What a climb and a descent in two classes take on the largest graph: 2 GiB.
constexpr std::uint64_t kMostDistances = std::uint64_t{4} * kMaxGraphNodes * kMaxGraphNodes;
// Steps that the comparison of stages may take, for one choice and for all roots.
constexpr std::uint64_t kSampleWork = 4'000'000;
constexpr NodeId kRootsTried = 16;

}  // namespace

SafePaths::SafePaths(const Topology& topology, const Context& context)
    : wiring_(topology), core_(wiring_), ranks_(wiring_.node_count()) {
  std::vector<bool> is_outside(wiring_.node_count());
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) {
    homes_.push_back(node);
    if (wiring_.degree(node) != 1) continue;
    wiring_.for_each_link(node, [&](ChannelId id, NodeId far) {
      if (wiring_.degree(far) == 1) return;
      core_.disconnect(wiring_.channel(id));
      homes_.back() = far;
      is_outside[node] = true;
    });
  }
  for (NodeId node = 0; node < wiring_.node_count(); ++node) {
    if (!is_outside[node]) ranks_[node] = core_nodes_++;
  }
  leaves_ = homes_;
  std::ranges::sort(leaves_);
  leaves_.erase(std::unique(leaves_.begin(), leaves_.end()), leaves_.end());
  choose_stages(context);
}

bool SafePaths::is_for(const Topology& topology) const {
  return topology.endpoint_count() == homes_.size() && ChannelTable(topology) == wiring_;
}

// A fat tree needs only a climb and a descent in one class. For any other graph, a sample of
// targets compares the stages of its shape with a climb and a descent from each of several roots.
void SafePaths::choose_stages(const Context& context) {
  std::vector<NodeId> goals = leaves_;
  Random(0).shuffle(goals);
  const std::uint64_t affordable = kSampleWork / (core_nodes_ * core_.port_count());
  goals.resize(std::min<std::uint64_t>(goals.size(), std::max<std::uint64_t>(affordable, 16)));

  stages_ = up_then_down(core_, leaves_[0], 1);
  if (std::ranges::all_of(goals, [&](NodeId goal) { return all_links_lead_to(goal, stages_); })) {
    fill_tables(context);
    return;
  }

  std::uint64_t least = 0;
  for (const NodeId goal : goals) {
    const std::vector<unsigned> distances = core_.distances_from(goal);
    for (const NodeId leaf : leaves_) least += distances[leaf];
  }
  std::vector<std::pair<std::uint64_t, ChannelStages>> choices;
  const auto consider = [&](ChannelStages stages) {
    if (leaves_.size() * core_nodes_ * stages.phases() > kMostDistances) return false;
    context.stop_if_cancelled();
    const std::uint64_t total = total_hops(goals, stages);
    choices.emplace_back(total, std::move(stages));
    return total == least;
  };
  for (ChannelStages& stages : stages_by_shape(core_, leaves_[0])) consider(std::move(stages));
  const std::size_t roots = std::min<std::size_t>(kRootsTried, leaves_.size());
  for (std::size_t root = 0; root < roots; ++root) {
    if (consider(up_then_down(core_, leaves_[root * leaves_.size() / roots], 2))) break;
  }
  std::ranges::stable_sort(choices, {}, [](const auto& choice) { return choice.first; });
  for (auto& choice : choices) {
    stages_ = std::move(choice.second);
    if (fill_tables(context)) return;
  }
  invariant(false, "a climb and a descent join any two nodes");
}

// A breadth-first search, backwards. A route may always skip to a later phase.
SafePaths::Distances SafePaths::distances_to(NodeId goal, const ChannelStages& stages) const {
  const unsigned phases = stages.phases();
  Distances distances(core_nodes_ * phases, kFar);
  std::vector<std::pair<NodeId, unsigned>> queue;
  const auto reach = [&](NodeId node, unsigned latest, std::uint16_t hops) {
    std::uint16_t* const own = &distances[ranks_[node] * phases];
    for (unsigned phase = latest + 1; phase-- > 0 && own[phase] == kFar;) {
      own[phase] = hops;
      queue.emplace_back(node, phase);
    }
  };
  reach(goal, phases - 1, 0);
  for (std::size_t next = 0; next < queue.size();) {
    const NodeId node = queue[next].first;
    const unsigned phase = queue[next++].second;
    const unsigned stage = phase % stages.count;
    const std::uint16_t hops = distances[ranks_[node] * phases + phase] + 1;
    core_.for_each_link(node, [&](ChannelId id, NodeId far) {
      if (stages.of[core_.opposite(id)] == stage) reach(far, phase, hops);
    });
  }
  return distances;
}

std::uint64_t SafePaths::total_hops(std::span<const NodeId> goals,
                                    const ChannelStages& stages) const {
  std::uint64_t total = 0;
  for (const NodeId goal : goals) {
    const Distances distances = distances_to(goal, stages);
    for (const NodeId leaf : leaves_) {
      const std::uint16_t hops = distances[ranks_[leaf] * stages.phases()];
      if (hops == kFar) return kNoTotal;
      total += hops;
    }
  }
  return total;
}

bool SafePaths::all_links_lead_to(NodeId goal, const ChannelStages& stages) const {
  const std::vector<unsigned> least = core_.distances_from(goal);
  const Distances safe = distances_to(goal, stages);
  bool all = true;
  for (const NodeId leaf : leaves_) {
    core_.for_each_link(leaf, [&](ChannelId id, NodeId far) {
      const unsigned hops = safe[ranks_[far] * stages.phases() + stages.of[id]] + 1U;
      all = all && (leaf == goal || hops == least[leaf]);
    });
  }
  return all;
}

// False if some pair has no route.
bool SafePaths::fill_tables(const Context& context) {
  WorkPhase phase(context, "finding the safe routes");
  tables_.assign(core_.node_count(), {});
  for (std::size_t index = 0; index < leaves_.size(); ++index) {
    phase.advance(index, leaves_.size());
    const NodeId goal = leaves_[index];
    tables_[goal] = distances_to(goal, stages_);
    const auto is_cut_off = [&](NodeId leaf) { return distance(goal, leaf, 0) == kFar; };
    if (std::ranges::any_of(leaves_, is_cut_off)) return false;
  }
  return true;
}

TurnRule SafePaths::turns() const {
  return [this](Channel held, VcClass held_class, Channel next, VcClass next_class) {
    const ChannelId from = core_.id(held.node, held.port);
    const ChannelId to = core_.id(next.node, next.port);
    if (!core_.works(from)) return next.node >= homes_.size() || homes_[next.node] == next.node;
    if (!core_.works(to)) return true;
    if (is_tree() || held_class == next_class) return stages_.of[from] <= stages_.of[to];
    return held_class == VcClass::kLower;
  };
}

std::size_t SafePaths::least_hops(NodeId source, NodeId target) const {
  return distance(homes_[target], homes_[source], 0) + (homes_[source] != source ? 1 : 0) +
         (homes_[target] != target ? 1 : 0);
}

unsigned SafePaths::phase_after(unsigned phase, ChannelId channel) const {
  unsigned next = stages_.of[channel];
  while (next < phase) next += stages_.count;
  return next;
}

// Over a random link among those for which `accept(far node, phase)` holds, if there is one. A step
// straight back undoes the one before it.
template <typename Accept>
void SafePaths::step(Walk& walk, Random& random, Accept accept) const {
  std::array<ChannelId, kMaxPorts> choices{};
  unsigned count = 0;
  core_.for_each_link(walk.node, [&](ChannelId id, NodeId far) {
    const unsigned phase = phase_after(walk.phase, id);
    if (phase < stages_.phases() && accept(far, phase)) choices[count++] = id;
  });
  if (count == 0) return;
  const ChannelId chosen = choices[random.below(count)];
  walk.node = core_.far_node(chosen);
  walk.phase = phase_after(walk.phase, chosen);
  if (!walk.channels.empty() && core_.channel(walk.channels.back()).node == walk.node) {
    walk.channels.pop_back();
  } else {
    walk.channels.push_back(chosen);
  }
}

void SafePaths::step_towards(NodeId goal, Walk& walk, Random& random) const {
  const std::uint16_t left = distance(goal, walk.node, walk.phase);
  step(walk, random, [&](NodeId far, unsigned phase) { return distance(goal, far, phase) < left; });
}

void SafePaths::finish(NodeId source, NodeId target, Walk walk, Random& random,
                       Route& route) const {
  const NodeId goal = homes_[target];
  if (distance(goal, walk.node, walk.phase) == kFar) walk = {homes_[source]};
  while (walk.node != goal) step_towards(goal, walk, random);

  const std::size_t start = route.size();
  if (homes_[source] != source) {
    wiring_.for_each_link(
        source, [&](ChannelId id, NodeId) { route.push_back({wiring_.channel(id).port}); });
  }
  for (const ChannelId id : walk.channels) route.push_back({wiring_.channel(id).port});
  if (goal != target) {
    wiring_.for_each_link(target,
                          [&](ChannelId id, NodeId) { route.push_back({wiring_.far_port(id)}); });
  }
  invariant(assign_classes(source, std::span(route).subspan(start), random),
            "a walk takes the stages in order");
}

void SafePaths::append_shortest(NodeId source, NodeId target, Random& random, Route& route) const {
  finish(source, target, {homes_[source]}, random, route);
}

void SafePaths::append_detour(NodeId source, NodeId target, Random& random, Route& route) const {
  const NodeId start = homes_[source];
  const NodeId goal = homes_[target];
  if (is_tree() || start == goal) return append_shortest(source, target, random, route);
  Walk walk{start};
  if (const std::vector<NodeId>& groups = stages_.groups; !groups.empty()) {
    // The lower class has room for a link between groups only at its start.
    step(walk, random, [&](NodeId far, unsigned) {
      return (groups[far] == groups[start]) == (groups[goal] == groups[start]);
    });
    // All that goes from one group to another would otherwise cross a third by the same link.
    const NodeId middle = groups[walk.node];
    const std::uint16_t left = distance(goal, walk.node, walk.phase);
    step(walk, random, [&](NodeId far, unsigned phase) {
      return groups[far] == middle && middle != groups[goal] && distance(goal, far, phase) <= left;
    });
  } else if (const NodeId via = homes_[random.below(homes_.size())];
             distance(via, start, stages_.count) != kFar) {
    // A leg that fits the upper class alone fits the lower too.
    walk.phase = stages_.count;
    while (walk.node != via && walk.node != goal) step_towards(via, walk, random);
    walk.phase -= stages_.count;
  }
  finish(source, target, std::move(walk), random, route);
}

bool SafePaths::assign_classes(NodeId source, std::span<Hop> path, Random& random) const {
  const std::size_t first = homes_[source] != source ? 1 : 0;
  std::size_t end = first;
  std::size_t first_upper = 0;
  unsigned phase = 0;
  wiring_.for_each_hop(source, path, [&](ChannelId id) {
    if (!core_.works(id)) return;
    phase = phase_after(phase, id);
    if (phase < stages_.count) first_upper = end + 1;
    ++end;
  });
  if (phase >= stages_.phases()) return false;
  for (Hop& hop : path) hop.vc_class = VcClass::kAny;
  if (is_tree() || end == first) return true;
  // If one class would do, the route changes class anywhere, and that hop may take either.
  const bool is_free = first_upper == end;
  if (is_free) first_upper = first + random.below(end - first);
  for (std::size_t hop = first; hop < end; ++hop) {
    path[hop].vc_class = hop < first_upper ? VcClass::kLower : VcClass::kUpper;
  }
  if (is_free) path[first_upper].vc_class = VcClass::kAny;
  return true;
}

std::shared_ptr<const SafePaths> safe_paths_for(const RoutingContext& context,
                                                std::string_view policy) {
  const Topology& topology = context.topology;
  if (topology.node_count() > kMaxGraphNodes) {
    throw InputError(fmt::format("{} has {} nodes, past {} routing's limit of {} there; use dor",
                                 topology.name(), with_commas(topology.node_count()), policy,
                                 with_commas(kMaxGraphNodes)));
  }
  const std::lock_guard lock(*context.memo.mutex);
  std::shared_ptr<const SafePaths>& known = *context.memo.paths;
  if (!known || !known->is_for(topology)) {
    known = std::make_shared<SafePaths>(topology, *context.caller);
  }
  if (!known->is_tree()) require_two_classes(context, policy);
  return known;
}

}  // namespace flitcube
