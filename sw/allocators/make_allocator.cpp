#include "sw/allocators/make_allocator.h"

#include <fmt/format.h>

#include <array>

#include "sw/allocators/policies.h"
#include "sw/base/input_error.h"
#include "sw/base/named.h"

namespace flitcube {
namespace {

struct NamedPolicy {
  std::string_view name;
  std::unique_ptr<Allocator> (*make)(const Geometry&);
  bool hypercube_only = false;
};

template <BuddyFirst allocation, BuddyFirst recombining>
std::unique_ptr<Allocator> two_way(const Geometry& geometry) {
  return make_two_way(geometry, allocation, recombining);
}

constexpr std::array<NamedPolicy, 8> kPolicies = {{
    {.name = "buddy", .make = make_buddy, .hypercube_only = true},
    {.name = "gray", .make = make_gray, .hypercube_only = true},
    {.name = "complete", .make = make_complete, .hypercube_only = true},
    {.name = "cbfa-cbfr", .make = two_way<BuddyFirst::kCube, BuddyFirst::kCube>},
    {.name = "cbfa-lbfr", .make = two_way<BuddyFirst::kCube, BuddyFirst::kLevel>},
    {.name = "lbfa-cbfr", .make = two_way<BuddyFirst::kLevel, BuddyFirst::kCube>},
    {.name = "lbfa-lbfr", .make = two_way<BuddyFirst::kLevel, BuddyFirst::kLevel>},
    {.name = "best-fit", .make = make_best_fit},
}};

}  // namespace

std::vector<std::string> allocator_names() { return names_in(kPolicies); }

std::unique_ptr<Allocator> make_allocator(std::string_view name, const Geometry& geometry) {
  std::string usable;
  for (const NamedPolicy& policy : kPolicies) {
    if (policy.hypercube_only && !geometry.is_hypercube()) continue;
    if (policy.name == name) return policy.make(geometry);
    usable += fmt::format("{}{}", usable.empty() ? "" : ", ", policy.name);
  }
  throw InputError(fmt::format("'{}' is not an allocator for a {}; use one of {}", name,
                               geometry.is_hypercube() ? "hypercube" : "Banyan-Hypercube", usable));
}

}  // namespace flitcube
