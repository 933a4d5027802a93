#include "sw/routing/two_legs.h"

namespace flitcube {
namespace {

// A random node on the way turns any pattern into two uniform ones.
class Valiant final : public Routing {
 public:
  explicit Valiant(const Topology& topology) : topology_(topology) {}

  // Among switches, the legs are cut short where they meet.
  Legs legs() const override {
    return topology_.endpoint_count() == topology_.node_count() ? Legs::kTwoByAnyNode
                                                                : Legs::kUnknown;
  }

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    append_two_legs(topology_, source, target, random, route);
  }

 private:
  const Topology& topology_;
};

}  // namespace

std::unique_ptr<Routing> make_valiant(const RoutingContext& context) {
  require_two_legs(context, "valiant");
  return std::make_unique<Valiant>(context.topology);
}

}  // namespace flitcube
