#include "sw/routing/routing.h"

namespace flitcube {
namespace {

class DimensionOrder final : public Routing {
 public:
  explicit DimensionOrder(const RoutingContext& context) : context_(context) {}

  Legs legs() const override { return Legs::kOne; }

  void append_route(NodeId source, NodeId target, Random& /*random*/, Route& route) const override {
    append_leg(context_.topology, source, target, context_.vc_class, route);
  }

 private:
  RoutingContext context_;
};

}  // namespace

std::unique_ptr<Routing> make_dor(const RoutingContext& context) {
  return std::make_unique<DimensionOrder>(context);
}

}  // namespace flitcube
