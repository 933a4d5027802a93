#include "sw/routing/ugal/by_receipts.h"

#include <algorithm>
#include <vector>

#include "sw/routing/drawn/safe_paths.h"

namespace flitcube {
namespace {

// These are counted in packets and in ratios of delays, so that no network's size or speed is in
// them. A source remembers about 64 receipts.
constexpr double kKept = 1 - 1.0 / 64;
constexpr double kWeightOfHope = 1.0 / 64;
// A lead moves the share by so much at once, and by so much more with each receipt.
constexpr double kGain = 2;
constexpr double kDrift = 1.0 / 16;

// The mean cycles of a source's recent packets on one kind of route.
class RecentCycles {
 public:
  void age() {
    sum_ *= kKept;
    count_ *= kKept;
  }
  void add(double cycles) {
    sum_ += cycles;
    ++count_;
  }
  // As its packets grow old it tends to `unhindered`, so a route that was slow is tried again.
  double mean(double unhindered) const {
    return (sum_ + kWeightOfHope * unhindered) / (count_ + kWeightOfHope);
  }

 private:
  double sum_ = 0;
  double count_ = 0;
};

// Shares a source's packets between its usual routes and others, so that both take equally long.
class RouteSplit {
 public:
  // In an empty network, the others take about `stretch` times as long. Their cycles count
  // `handicap` times.
  RouteSplit(double stretch, double handicap) : stretch_(stretch), handicap_(handicap) {}

  void note(const Receipt& receipt, bool is_other) {
    usual_.age();
    other_.age();
    (is_other ? other_ : usual_).add(static_cast<double>(receipt.cycles));
    if (!is_other || trip_ == 0) {
      const auto trip = static_cast<double>(receipt.trip);
      trip_ = trip_ == 0 ? trip : kKept * trip_ + (1 - kKept) * trip;
    }
    const double usual = usual_.mean(trip_);
    const double other = handicap_ * other_.mean(stretch_ * trip_);
    lead_ = (usual - other) / (usual + other);
    level_ = std::clamp(level_ + kDrift * lead_, 0.0, 1.0);
  }

  bool takes_other(Random& random) const { return random.chance(level_ + kGain * lead_); }

 private:
  double stretch_;
  double handicap_;
  RecentCycles usual_;
  RecentCycles other_;
  // Of the usual routes, in an empty network.
  double trip_ = 0;
  // From -1 to 1: how much faster the others are.
  double lead_ = 0;
  // The share of the others while neither is faster.
  double level_ = 0;
};

// Each packet takes the route of `minimal`, a random shortest one, or a detour. All keep to the
// stages of SafePaths. A source shifts its packets between the kinds until they take equally long.
// Its limits:
// - It learns from its own receipts alone, and needs some tens of them.
// - It has one share for all its targets, so one jammed flow makes it detour the others too.
// - On a torus, the routes of `dor` do not all fit the stages, which costs uniform traffic much.
// - A dragonfly has two classes here, not three, so a detour to another group must start with a
//   global link of the source's own switch.
class UgalByReceipts final : public Routing {
 public:
  explicit UgalByReceipts(const RoutingContext& context)
      : paths_(safe_paths_for(context, "ugal")),
        topology_(context.topology),
        receipts_(context.receipts),
        minimal_(plan(context)),
        sources_(context.topology.endpoint_count()) {}

  TurnRule turns() const override { return paths_->turns(); }

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    // Every packet draws once, so that the packets to come do not depend on this choice.
    Random own(random.next());
    if (source == target) return;
    const Source& known = learn(source);
    if ((known.detours.takes_other(own) && find_detour(source, target, own)) ||
        (!known.sprays.takes_other(own) && find_planned(source, target, own))) {
      route.insert(route.end(), found_.begin(), found_.end());
    } else {
      paths_->append_shortest(source, target, own, route);
    }
  }

 private:
  struct Source {
    // Shortest routes against longer ones.
    RouteSplit detours{2, 1};
    // The planned route against the other shortest ones. Where planned routes never meet, a sprayed
    // packet holds them up as much as they do it, so a tie must not let the share drift.
    RouteSplit sprays{1, 1.3};
    Cycle read_until = 0;
  };

  static std::unique_ptr<Routing> plan(RoutingContext context) {
    context.vc_class.reset();
    return routing_policy(kShortestRouting).make(context);
  }

  // One that is longer than need be, since its receipt tells it apart by that.
  bool find_detour(NodeId source, NodeId target, Random& random) const {
    constexpr unsigned kDraws = 4;
    for (unsigned draw = 0; draw < kDraws; ++draw) {
      found_.clear();
      paths_->append_detour(source, target, random, found_);
      if (found_.size() > paths_->least_hops(source, target)) return true;
    }
    return false;
  }

  // That of `minimal`, if it is safe beside the others, and as short.
  bool find_planned(NodeId source, NodeId target, Random& random) const {
    found_.clear();
    minimal_->append_route(source, target, random, found_);
    return found_.size() == paths_->least_hops(source, target) &&
           paths_->assign_classes(source, found_, random);
  }

  // By its nodes, since a packet may have taken any of several parallel links.
  bool took_planned(NodeId source, const Receipt& receipt) const {
    Random unused(0);
    if (!find_planned(source, receipt.target, unused)) return false;
    return receipt.route == found_ ||
           topology_.nodes_on(source, receipt.route) == topology_.nodes_on(source, found_);
  }

  const Source& learn(NodeId node) const {
    Source& source = sources_[node];
    const Cycle read_until = source.read_until;
    for (const Receipt& receipt : receipts_(node)) {
      if (receipt.known_from <= read_until || receipt.target >= sources_.size()) continue;
      source.read_until = receipt.known_from;
      const bool is_detour = receipt.route.size() > paths_->least_hops(node, receipt.target);
      if (!paths_->is_tree()) source.detours.note(receipt, is_detour);
      if (!is_detour) source.sprays.note(receipt, !took_planned(node, receipt));
    }
    return source;
  }

  std::shared_ptr<const SafePaths> paths_;
  const Topology& topology_;
  decltype(RoutingContext::receipts) receipts_;
  std::unique_ptr<Routing> minimal_;
  mutable std::vector<Source> sources_;
  mutable Route found_;
};

}  // namespace

std::unique_ptr<Routing> make_ugal_by_receipts(const RoutingContext& context) {
  return std::make_unique<UgalByReceipts>(context);
}

}  // namespace flitcube
