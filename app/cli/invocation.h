#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "app/cli/settings.h"
#include "app/cli/shared_options.h"
#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "sw/routing/routing.h"
#include "tb/patterns/pattern.h"

namespace flitcube {

struct EnergySource;

// A pattern whose name starts so is one of OwnFunctions, and that name is its key.
inline constexpr std::string_view kOwnPattern = "function";

// What a caller in Python gives in place of names. Each is called before the run.
struct OwnFunctions {
  // The targets of one rank, of so many, with their weights. `source` need not be set.
  std::function<std::vector<FlowWeight>(std::string_view key, NodeId rank, NodeId ranks)> pattern;
  // For kListedRouting.
  std::function<std::vector<Route>(const Topology&, NodeId source, NodeId target)> routing;
};

// What the shared options come to: the settings, the network, and how the run is watched.
class Invocation {
 public:
  explicit Invocation(SharedOptions shared);

  // The defaults, then --preset, --config and --set; validated.
  Config config;
  // From the --rtl and --vcd options, --eject-stall and --port-timeout. topology() adds the links
  // that die.
  FabricOptions fabric;
  RouteMemo route_memo;
  OwnFunctions functions;
  // As in Experiment.
  unsigned threads = 1;
  // From --energy; null without it.
  std::shared_ptr<EnergySource> energy;
  // If set, makes the network in place of its name: for one that a command's input describes.
  std::function<std::unique_ptr<Topology>()> make_network;
  // If set, called once, when the network is open and the router's settings are final.
  std::function<void(Invocation&)> on_network;

  // Its `topology`, `failed_links` and `links_file` include what settings gave.
  const SharedOptions& shared() const { return shared_; }

  // --topology, or else `implied`, less each --fail-link. InputError if there is neither. Unless
  // router.vcs was set, the first call gives it the value that the network's routes need.
  const Topology& topology(const std::string& implied = "");
  // The same, but router.vcs stays: moves take paths of their own, which need no second class.
  const Topology& topology_for_moves(const std::string& implied = "");
  // The policy of --routing, or else that which suits the network. Call it before topology().
  std::string routing(const std::optional<std::string>& given, const std::string& implied = "");
  // For commands that take one route for each pair: the network, with those of routing() as its
  // own.
  std::unique_ptr<Topology> routed_topology(const std::string& routing) const;
  // What routing() has given, or would give, to those who name no policy.
  const std::string& default_routing() const { return default_routing_; }
  // Null if the command asked for neither.
  const std::shared_ptr<const Topology>& network() const { return topology_; }
  const Topology* used_topology() const { return topology_.get(); }

  // Makes what that routing needs of the routers their default.
  void equip_routers_for(const std::optional<std::string>& routing);
  // For commands whose input file holds settings, such as `{"router.vcs", "4"}`: these take the
  // place of the defaults, below --preset, --config and --set.
  void set_defaults(const std::vector<std::pair<std::string, std::string>>& settings);

  // Whether to fill Outcome::detail.
  bool wants_report() const { return shared_.html || shared_.perfetto; }

  // What --preset, --config, --set and their shorthands changed, in order.
  const std::vector<Setting>& overrides() const { return overrides_; }
  // `config` with the topology and its links, as the run used them.
  Settings settings() const;

 private:
  void apply_settings();
  void open(const std::string& implied, unsigned vcs);
  void open_with_suitable_vcs(const std::string& implied, bool may_plan);
  bool needs_planned_routes();

  SharedOptions shared_;
  std::vector<Setting> defaults_;
  std::vector<Setting> overrides_;
  std::string topology_name_;
  std::string default_routing_{kDefaultRouting};
  std::shared_ptr<const Topology> topology_;
  std::optional<bool> needs_planned_routes_;
};

}  // namespace flitcube
