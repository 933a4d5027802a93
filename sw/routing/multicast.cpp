#include "sw/routing/multicast.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <queue>
#include <span>
#include <utility>

namespace flitcube {
namespace {

// A target further off than so many nodes is no nearer to a route's end than to the source.
constexpr std::size_t kMostSearchedNodes = 1024;
// About a second of searching for cycles. Later multicasts keep to the turns that there are by
// then.
constexpr std::uint64_t kMostWork = 50'000'000;

}  // namespace

// Serves one target after another, each in the way that reaches one soonest: some route goes on to
// its nearest target, or a new route leaves the source. A new route is the target's direct one, and
// drops copies at the targets that it passes. It may have to wait for its port, so a long message
// takes one route a port, and a short one more and shorter routes. At worst each target gets a
// route of its own.
class Multicaster::Merger {
 public:
  Merger(Multicaster& owner, NodeId source, std::vector<Branch> direct, const MulticastCosts& costs)
      : owner_(owner),
        wiring_(owner.safe_.wiring()),
        source_(source),
        costs_(costs),
        merge_(++owner.merges_),
        by_port_(wiring_.port_count()),
        free_from_(by_port_.size()) {
    std::ranges::stable_sort(direct, std::greater(),
                             [](const Branch& branch) { return branch.route.size(); });
    for (Branch& branch : direct) {
      if (branch.route.empty()) {
        ends_.push_back({std::move(branch)});
        continue;
      }
      owner_.awaits_copy_[branch.target] = merge_;
      by_port_[branch.route[0].port].push_back(std::move(branch));
    }
  }

  std::vector<Branch> merge() {
    while (const std::optional<Option> start = best_start()) {
      if (onward_.empty() || onward_.top().first > start->first) {
        begin_route(start->second);
        continue;
      }
      End& end = ends_[onward_.top().second];
      onward_.pop();
      go_on(end);
      look_ahead(end);
    }
    std::vector<Branch> branches;
    branches.reserve(ends_.size());
    for (End& end : ends_) branches.push_back(std::move(end.branch));
    return branches;
  }

 private:
  using Standing = ChannelDependencies::Standing;
  // The cycle in which a head would reach a target, and the port or the route that it takes.
  using Option = std::pair<Cycle, std::size_t>;

  struct End {
    Branch branch;
    ChannelId channel = 0;
    Cycle reached = 0;
    // To its nearest target.
    Route ahead;
  };

  bool awaits_copy(NodeId node) const { return owner_.awaits_copy_[node] == merge_; }
  bool is_taken(ChannelId channel) const { return owner_.is_taken_[channel] == merge_; }
  Cycle& free_from(std::size_t port) { return free_from_[owner_.safe_.has_one_port() ? 0 : port]; }

  bool is_clear(NodeId from, std::span<const Hop> hops) const {
    return std::ranges::all_of(hops, [&](Hop hop) {
      const ChannelId channel = wiring_.id(from, hop.port);
      from = wiring_.far_node(channel);
      return !is_taken(channel);
    });
  }

  // A new route's hops count twice, since they are more load than those of a longer route.
  std::optional<Option> best_start() {
    std::optional<Option> best;
    for (std::size_t port = 0; port < by_port_.size(); ++port) {
      std::vector<Branch>& left = by_port_[port];
      while (!left.empty() && !awaits_copy(left.back().target)) left.pop_back();
      if (left.empty()) continue;
      const Route& route = left.back().route;
      const Cycle start =
          std::max(free_from(port), is_clear(source_, route) ? 0 : costs_.busy_cycles);
      const Option option{start + 2 * route.size() * costs_.hop_cycles, port};
      if (!best || option < *best) best = option;
    }
    return best;
  }

  void begin_route(std::size_t port) {
    End& end = ends_.emplace_back(End{.branch = {source_}, .reached = free_from(port)});
    free_from(port) += costs_.busy_cycles;
    for (Hop hop : by_port_[port].back().route) {
      Route& route = end.branch.route;
      const NodeId passed = end.branch.target;
      if (!route.empty() && awaits_copy(passed) && passed != by_port_[port].back().target) {
        hop.drops_copy = true;
        hop.drops_copy = admit(end, {&hop, 1});
        if (hop.drops_copy) owner_.awaits_copy_[passed] = 0;
      }
      take(end, hop);
    }
    owner_.awaits_copy_[end.branch.target] = 0;
    look_ahead(end);
  }

  // Unless another route has got there first, or one of its turns proves unsafe.
  void go_on(End& end) {
    NodeId target = end.branch.target;
    for (const Hop hop : end.ahead) target = wiring_.far_node(wiring_.id(target, hop.port));
    if (!awaits_copy(target) || !is_clear(end.branch.target, end.ahead) || !admit(end, end.ahead)) {
      return;
    }
    for (const Hop hop : end.ahead) take(end, hop);
    owner_.awaits_copy_[target] = 0;
  }

  bool admit(const End& end, std::span<const Hop> hops) {
    return owner_.safe_.admit_after(end.channel, end.branch.route.back().vc_class, hops,
                                    owner_.may_grow());
  }

  void take(End& end, Hop hop) {
    end.channel = wiring_.id(end.branch.target, hop.port);
    owner_.is_taken_[end.channel] = merge_;
    end.branch.target = wiring_.far_node(end.channel);
    end.branch.route.push_back(hop);
    end.reached += costs_.hop_cycles;
  }

  void look_ahead(End& end) {
    end.ahead.clear();
    const std::optional<NodeId> nearest = search_from(end);
    if (!nearest) return;
    for (NodeId node = *nearest; node != end.branch.target;) {
      const Step& step = owner_.steps_[node];
      end.ahead.push_back(step.hop);
      node = wiring_.channel(step.channel).node;
    }
    std::ranges::reverse(end.ahead);
    if (end.branch.route.size() + end.ahead.size() > costs_.most_hops) return;
    onward_.emplace(end.reached + end.ahead.size() * costs_.hop_cycles, &end - ends_.data());
  }

  // It keeps its class, or climbs from the lower to the upper, by a turn that stands as wanted.
  std::optional<Hop> hop_after(const Step& from, unsigned port, Standing wanted,
                               bool drops_copy) const {
    Hop hop{static_cast<Port>(port), from.hop.vc_class};
    const auto standing = [&] {
      return owner_.safe_.standing_of(from.channel, from.hop.vc_class, hop);
    };
    if (hop.vc_class == VcClass::kLower && standing() != wanted) hop.vc_class = VcClass::kUpper;
    if (standing() != wanted) return std::nullopt;
    hop.drops_copy = drops_copy;
    return drops_copy && standing() == Standing::kRefused ? std::nullopt : std::optional(hop);
  }

  // Breadth first, over free channels. Turns that are in use come first: a new one shuts out
  // others.
  std::optional<NodeId> search_from(const End& end) {
    const std::uint64_t search = ++owner_.searches_;
    owner_.steps_[end.branch.target] = {search, end.channel, end.branch.route.back()};
    found_.assign(1, end.branch.target);
    for (std::size_t next = 0; next < std::min(found_.size(), kMostSearchedNodes); ++next) {
      const NodeId node = found_[next];
      if (!owner_.topology_.has_router(node)) continue;
      const Step from = owner_.steps_[node];
      for (const Standing wanted : {Standing::kPresent, Standing::kUntried}) {
        if (wanted == Standing::kUntried && !(costs_.takes_new_turns && owner_.may_grow())) break;
        for (unsigned port = 0; port < wiring_.port_count(); ++port) {
          const ChannelId out = wiring_.id(node, port);
          if (!wiring_.works(out) || is_taken(out)) continue;
          const NodeId far = wiring_.far_node(out);
          if (owner_.steps_[far].search == search) continue;
          const std::optional<Hop> hop = hop_after(from, port, wanted, next == 0);
          if (!hop) continue;
          owner_.steps_[far] = {search, out, *hop};
          if (awaits_copy(far)) return far;
          found_.push_back(far);
        }
      }
    }
    return std::nullopt;
  }

  Multicaster& owner_;
  const ChannelTable& wiring_;
  NodeId source_;
  MulticastCosts costs_;
  std::uint64_t merge_;
  // The direct routes by their first port, the shortest last, and when that port can take another.
  std::vector<std::vector<Branch>> by_port_;
  std::vector<Cycle> free_from_;
  std::vector<End> ends_;
  std::priority_queue<Option, std::vector<Option>, std::greater<>> onward_;
  std::vector<NodeId> found_;
};

Multicaster::Multicaster(const Topology& topology, ChannelDependencies safe, bool may_grow)
    : topology_(topology),
      safe_(std::move(safe)),
      may_grow_(may_grow),
      awaits_copy_(topology.node_count()),
      is_taken_(safe_.wiring().id_count()),
      steps_(topology.node_count()) {}

bool Multicaster::may_grow() const { return may_grow_ && safe_.work() < kMostWork; }

std::vector<Branch> Multicaster::merge(NodeId source, std::vector<Branch> direct,
                                       const MulticastCosts& costs) {
  return Merger(*this, source, std::move(direct), costs).merge();
}

}  // namespace flitcube
