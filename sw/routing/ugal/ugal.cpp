#include <algorithm>
#include <array>
#include <vector>

#include "sw/routing/shortest_routes.h"
#include "sw/routing/two_legs.h"
#include "sw/routing/ugal/by_receipts.h"

namespace flitcube {
namespace {

// What one source remembers of its last packets.
class SourceHistory {
 public:
  // Call for each packet, with the sum over the source's queues.
  void note(NodeId target, const SendQueue& total) {
    stalls_ = kKept * stalls_ + static_cast<double>(total.stalled_cycles - seen_.stalled_cycles);
    flits_ = kKept * flits_ + static_cast<double>(total.sent_flits - seen_.sent_flits);
    seen_ = total;
    const std::size_t known = std::min(packets_, kTargets);
    const auto same = std::count(targets_.begin(), targets_.begin() + known, target);
    share_ = static_cast<double>(same) / static_cast<double>(std::max<std::size_t>(known, 1));
    targets_[packets_++ % kTargets] = target;
  }

  // Cycles lost for want of credits, for each flit sent. Until a flit has left, it assumes 1.
  double stall_rate() const { return seen_.sent_flits == 0 ? 1 : stalls_ / std::max(flits_, 1.0); }
  // Of the packets before this one, those that went to the same target.
  double share() const { return share_; }

 private:
  static constexpr double kKept = 1 - 1.0 / 256;
  static constexpr std::size_t kTargets = 16;

  SendQueue seen_;
  double stalls_ = 0;
  double flits_ = 0;
  std::array<NodeId, kTargets> targets_{};
  std::size_t packets_ = 0;
  double share_ = 0;
};

// Weighs the direct route against one Valiant route, each by its hops times its wait (after Singh's
// Universal Globally Adaptive Load-balanced routing). It is for networks without switches whose own
// routes are shortest, and needs no table. The costs are:
//
//   Valiant   hops * (1 + waiting * stalls / 50)
//   direct    hops * (1 + waiting * stalls / 50 + 1000 * stalls * share^4)
//
// `waiting` counts the flits in the queue that the route would start in, and the other two are the
// source's history. Singh weighs the queue alone. The weights were tuned on a hypercube with equal
// links, so on narrow ones this can carry less than `dor`.
class UgalByQueues final : public Routing {
 public:
  explicit UgalByQueues(const RoutingContext& context)
      : context_(context), histories_(context.topology.endpoint_count()) {}

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    // Every packet draws as often, so that the packets to come do not depend on this choice.
    detour_.clear();
    append_two_legs(context_.topology, source, target, random, detour_);
    const bool stays_low = random.chance(0.5);
    if (source == target) return;
    SourceHistory& history = histories_[source];
    history.note(target, total_of(source));
    choose_direct(source, target, history.share(), stays_low);
    const Route& chosen = prefers_detour(source, history) ? detour_ : direct_;
    route.insert(route.end(), chosen.begin(), chosen.end());
  }

 private:
  // A route's cost doubles with 50 cycles of stalls to come in its queue.
  static constexpr double kWeightOfQueue = 0.02;
  // A source with a single target doubles the direct route's cost for one stall in 1,000 flits.
  static constexpr double kWeightOfFlow = 1000;
  static constexpr double kHeavyShare = 0.75;

  // No hop of the upper class is followed by one of the lower, as in a Valiant route.
  void choose_direct(NodeId source, NodeId target, double share, bool stays_low) const {
    direct_.clear();
    if (share >= kHeavyShare) {
      // If it jams, its source soon stalls, and the other virtual channels stay open for detours.
      return append_leg(context_.topology, source, target, VcClass::kFirst, direct_);
    }
    append_leg(context_.topology, source, target, stays_low ? VcClass::kLower : VcClass::kUpper,
               direct_);
    (stays_low ? direct_.back() : direct_.front()).vc_class = VcClass::kAny;
  }

  bool prefers_detour(NodeId source, const SourceHistory& history) const {
    const double stalls = history.stall_rate();
    // A queue that drains at full rate is no sign of congestion, however long it is.
    const auto wait = [&](const Route& route) {
      const SendQueue queue = context_.send_queue({source, route.front().port});
      return 1 + kWeightOfQueue * stalls * static_cast<double>(queue.waiting_flits);
    };
    // Both routes often start in one queue, which then cannot tell them apart. But only heavy flows
    // gain by being scattered, so one whose source stalls is taken to be the cause.
    const double square = history.share() * history.share();
    const double blame = kWeightOfFlow * stalls * square * square;
    return static_cast<double>(detour_.size()) * wait(detour_) <
           static_cast<double>(direct_.size()) * (wait(direct_) + blame);
  }

  SendQueue total_of(NodeId source) const {
    SendQueue total;
    for (unsigned port = 0; port < context_.topology.port_count(); ++port) {
      const SendQueue queue = context_.send_queue({source, static_cast<Port>(port)});
      total.sent_flits += queue.sent_flits;
      total.stalled_cycles += queue.stalled_cycles;
    }
    return total;
  }

  RoutingContext context_;
  mutable std::vector<SourceHistory> histories_;
  mutable Route direct_;
  mutable Route detour_;
};

}  // namespace

std::unique_ptr<Routing> make_ugal(const RoutingContext& context) {
  const Topology& topology = context.topology;
  if (topology.endpoint_count() < topology.node_count() || topology.routes_take_classes() ||
      !own_routes_suffice(topology)) {
    return make_ugal_by_receipts(context);
  }
  require_two_legs(context, "ugal");
  return std::make_unique<UgalByQueues>(context);
}

}  // namespace flitcube
