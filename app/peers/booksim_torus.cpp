#include "app/peers/booksim_torus.h"

namespace flitcube {
namespace {

// In one direction of a ring, one class holds the routes that wrap and the other those that do not.
// Neither closes a cycle, as no route is longer than half of the ring.
class BookSimTorus final : public Routing {
 public:
  explicit BookSimTorus(unsigned side) : side_(side) {}

  void append_route(NodeId source, NodeId target, Random& random, Route& route) const override {
    for (unsigned port = 0; source != target; port += 2, source /= side_, target /= side_) {
      const unsigned from = source % side_;
      const unsigned to = target % side_;
      const unsigned up = (to + side_ - from) % side_;
      const bool rises = 2 * up == side_ ? random.below(2) == 0 : 2 * up < side_;
      const Hop hop{static_cast<Port>(rises ? port : port + 1),
                    to < from ? VcClass::kUpper : VcClass::kLower};
      route.insert(route.end(), rises ? up : side_ - up, hop);
    }
  }

 private:
  unsigned side_;
};

}  // namespace

std::shared_ptr<const Routing> booksim_torus_routing(unsigned side) {
  return std::make_shared<BookSimTorus>(side);
}

}  // namespace flitcube
