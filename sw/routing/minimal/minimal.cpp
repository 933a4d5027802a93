#include "sw/routing/minimal/route_plan.h"
#include "sw/routing/routing.h"

namespace flitcube {
namespace {

class Minimal final : public Routing {
 public:
  Minimal(const RoutingContext& context, Shortest shortest)
      : topology_(context.topology),
        vc_class_(context.vc_class),
        plan_(plan_routes(context, shortest)) {}

  Legs legs() const override { return plan_->keeps_own_routes() ? Legs::kOne : Legs::kPlanned; }

  void append_route(NodeId source, NodeId target, Random& /*random*/, Route& route) const override {
    std::size_t hop = route.size();
    plan_->append_route(topology_, source, target, route);
    for (; vc_class_ && hop < route.size(); ++hop) route[hop].vc_class = *vc_class_;
  }

 private:
  const Topology& topology_;
  std::optional<VcClass> vc_class_;
  std::shared_ptr<const RoutePlan> plan_;
};

}  // namespace

std::unique_ptr<Routing> make_minimal(const RoutingContext& context) {
  const Topology& topology = context.topology;
  // Dimension order loads every channel of a whole hypercube alike, and needs no table.
  if (topology.geometry() && topology.geometry()->is_hypercube() && !topology.has_failed_links() &&
      !topology.has_unequal_links()) {
    return routing_policy(kDefaultRouting).make(context);
  }
  return std::make_unique<Minimal>(context, Shortest::kInHops);
}

std::unique_ptr<Routing> make_least_delay(const RoutingContext& context) {
  if (!context.topology.has_unequal_links()) return make_minimal(context);
  return std::make_unique<Minimal>(context, Shortest::kInLinkCycles);
}

}  // namespace flitcube
