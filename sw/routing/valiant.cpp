#include "sw/routing/two_legs.h"
#include "sw/topology/parallel_links.h"

namespace flitcube {
namespace {

// A random endpoint on the way turns any pattern into two uniform ones, at the price of twice the
// hops.
class Valiant final : public Routing {
 public:
  explicit Valiant(const Topology& topology) : topology_(topology) {}

  // Among switches, the legs are cut short where they meet. Which of several parallel links the
  // second takes depends on the first.
  Legs legs() const override {
    const bool are_apart =
        topology_.endpoint_count() == topology_.node_count() && !has_parallel_links(topology_);
    return are_apart ? Legs::kTwoByAnyNode : Legs::kUnknown;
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
