#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string_view>

#include "sw/base/context.h"
#include "sw/base/random.h"
#include "sw/base/receipt.h"
#include "sw/base/send_queue.h"
#include "sw/topology/topology.h"

namespace flitcube {

class ListedRoutes;
struct RoutePlan;
class SafePaths;

// Keeps the routes that a policy last planned, for the next one that needs the same. Copies share.
struct RouteMemo {
  std::shared_ptr<std::shared_ptr<const RoutePlan>> plan =
      std::make_shared<std::shared_ptr<const RoutePlan>>();
  std::shared_ptr<std::shared_ptr<const SafePaths>> paths =
      std::make_shared<std::shared_ptr<const SafePaths>>();
  // Held while either is read or planned, since runs on other threads may want the same.
  std::shared_ptr<std::mutex> mutex = std::make_shared<std::mutex>();
  // Those of the routing kListedRouting.
  std::shared_ptr<const ListedRoutes> listed;
};

// Whether a route may hold one channel while it waits for the next, each in the lower or the upper
// class.
using TurnRule = std::function<bool(Channel held, VcClass, Channel next, VcClass)>;

// All that a source may know when it chooses a route. Routers have no tables, so a policy that
// adapts does it here, from what this shows of the source.
struct RoutingContext {
  // Must outlive the policy.
  const Topology& topology;
  unsigned vcs = 1;
  // Keeps routes to one class of virtual channel, unless the policy needs both.
  std::optional<VcClass> vc_class;
  // Of a link with no delay of its own.
  unsigned link_cycles = 1;
  // The queue that a packet joins if its first hop is that channel. By default all are idle.
  std::function<SendQueue(Channel)> send_queue = [](Channel) { return SendQueue{}; };
  RouteMemo memo;
  // Hears of the planning of routes.
  const Context* caller = &kNoContext;
  // The hops by one port that an adaptive header has room for. Nothing if there can be none.
  std::optional<unsigned> adaptive_hops;
  // The last that have come back to a source, oldest first.
  std::function<std::span<const Receipt>(NodeId)> receipts = [](NodeId) {
    return std::span<const Receipt>();
  };
};

// Chooses a packet's route. Workloads ask in the cycle in which they hand the packet over.
class Routing {
 public:
  // What its routes are made of, if that does not depend on the traffic.
  enum class Legs : std::uint8_t {
    kUnknown,
    // One of the topology's own routes.
    kOne,
    // One of those in the lower class to any endpoint, and one in the upper class from there.
    kTwoByAnyNode,
    // One route of the policy's own, always the same for a pair.
    kPlanned,
    // One of the pair's choices(), each as likely as the others.
    kListed,
  };

  virtual ~Routing() = default;
  // Without it there is no saturation bound.
  virtual Legs legs() const { return Legs::kUnknown; }
  // For a policy that needs both classes: every turn that it may take. Null if its routes are two
  // of the topology's own, one in each class. It must not outlive the policy.
  virtual TurnRule turns() const { return nullptr; }
  // Between endpoints.
  virtual void append_route(NodeId source, NodeId target, Random& random, Route& route) const = 0;

  // Unless its legs are unknown or two: the routes that a pair may take.
  virtual std::size_t choices(NodeId /*source*/, NodeId /*target*/) const { return 1; }
  virtual void append_choice(NodeId source, NodeId target, std::size_t /*number*/,
                             Route& route) const {
    Random unused(0);
    append_route(source, target, unused, route);
  }
};

// A row of policies.inc.
struct RoutingPolicy {
  std::string_view name;
  // Throws InputError if the policy cannot work in the context.
  std::unique_ptr<Routing> (*make)(const RoutingContext&);
  // Whether it can deadlock unless both classes of virtual channel are its own.
  bool needs_vc_classes;
  std::string_view help;
};

// That of a workload which names none: the topology's own routes.
inline constexpr std::string_view kDefaultRouting = "dor";
// What the program takes instead where those are long or uneven.
inline constexpr std::string_view kShortestRouting = "minimal";

// Its routes only count the hops, which routers put in order.
inline constexpr std::string_view kAdaptiveRouting = "adaptive";

// That of sw/routing/listed.h. It is not among routing_policies().
inline constexpr std::string_view kListedRouting = "function";

std::span<const RoutingPolicy> routing_policies();
// Throws InputError if there is none of that name.
const RoutingPolicy& routing_policy(std::string_view name);

// For policies: throws InputError, in the name of `policy`, if there is one virtual channel.
void require_two_classes(const RoutingContext& context, std::string_view policy);
// For policies: adds the topology's own route, in `vc_class` if there is one.
void append_leg(const Topology& topology, NodeId from, NodeId to, std::optional<VcClass> vc_class,
                Route& route);

}  // namespace flitcube
