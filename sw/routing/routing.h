#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "sw/base/random.h"
#include "sw/topology/topology.h"

namespace flitcube {

// All that a source may know when it chooses a route. Routers have no tables, so a policy that
// adapts does it here, from what this shows of the source.
struct RoutingContext {
  // Must outlive the policy.
  const Topology& topology;
  unsigned vcs = 1;
  // Keeps routes to one class of virtual channel, unless the policy needs both.
  std::optional<VcClass> vc_class;
};

// Chooses a packet's route. Workloads ask in the cycle in which they hand the packet over.
class Routing {
 public:
  // What its routes are made of, if that does not depend on the traffic: one of the topology's own,
  // or one in the lower class to any node and one in the upper class from there.
  enum class Legs : std::uint8_t { kUnknown, kOne, kTwoByAnyNode };

  virtual ~Routing() = default;
  // Without it there is no saturation bound.
  virtual Legs legs() const { return Legs::kUnknown; }
  virtual void append_route(NodeId source, NodeId target, Random& random, Route& route) const = 0;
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

inline constexpr std::string_view kDefaultRouting = "dor";

std::span<const RoutingPolicy> routing_policies();
// Throws InputError if there is none of that name.
const RoutingPolicy& routing_policy(std::string_view name);

// For policies: adds the topology's own route, in `vc_class` if there is one.
void append_leg(const Topology& topology, NodeId from, NodeId to, std::optional<VcClass> vc_class,
                Route& route);

}  // namespace flitcube
