#include "sw/base/input_error.h"
#include "sw/routing/routing.h"

namespace flitcube {
namespace {

// A random node on the way turns any pattern into two uniform ones.
class Valiant final : public Routing {
 public:
  explicit Valiant(const Topology& topology) : topology_(topology) {}

  Legs legs() const override { return Legs::kTwoByAnyNode; }

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    const auto via = static_cast<NodeId>(random.below(topology_.node_count()));
    append_leg(topology_, source, via, VcClass::kLower, route);
    append_leg(topology_, via, target, VcClass::kUpper, route);
  }

 private:
  const Topology& topology_;
};

}  // namespace

std::unique_ptr<Routing> make_valiant(const RoutingContext& context) {
  if (context.vcs < 2) {
    throw InputError(
        "valiant routing needs a class of virtual channel for each of its two legs, or it can "
        "deadlock: set router.vcs to 2 or more");
  }
  if (context.topology.routes_take_classes()) {
    throw InputError("valiant routing would need four classes of virtual channel on " +
                     context.topology.name() +
                     ", whose shortest routes take two already, and there are only two");
  }
  return std::make_unique<Valiant>(context.topology);
}

}  // namespace flitcube
