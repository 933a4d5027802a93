// Random traffic through the model and the RTL in lockstep; scripts/verify-rtl runs it.
//   flitcube_lockstep LINKS ROUTER_CYCLES RTL_DIR [KEY=VALUE]...
// Prints a tally of what was tested, or the first difference with exit status 1. Without
// arguments it prints each of the router's settings, with its default and then its other values.
#include <fmt/format.h>

#include <exception>
#include <string>
#include <vector>

#include "models/config/settings.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "tests/rtl/lockstep/random_walks.h"

namespace flitcube {
namespace {

// One short run from reset, with its own wire delays, stalls and traffic. Returns its errors. A
// deadlock is none: it only ends the episode's traffic.
std::vector<std::string> run_episode(const Topology& topology, Config config,
                                     const std::string& rtl_dir, std::uint64_t episode,
                                     Tally& tally) {
  Random random(config.seed, episode);
  config.engine = Engine::kCosim;
  config.seed = random.next();
  config.link = {.cycles = random.chance(0.7) ? 1U : 3U,
                 .credit_delay = random.chance(0.7) ? 0U : 2U};
  config.node.loopback = random.chance(0.5) ? Loopback::kInterface : Loopback::kRouter;
  const double stall = random.chance(0.3) ? 0 : 0.9 * random.unit();
  Fabric fabric(topology, config, {.rtl_dir = rtl_dir, .trace = true, .eject_stall = stall});

  // Long enough to fill the buffers, and for the longest routes.
  const Cycle loaded = 300 + 3 * config.router.buffer_flits + 40 * config.router.flit_bytes;
  RandomWalks walks(fabric, random, loaded, tally);
  fabric.run(loaded + 200);

  tally["router_cycles"] += fabric.now() * topology.node_count();
  tally["flit_hops"] += fabric.counters().flit_hops;
  tally["blocked_cycles"] += fabric.counters().blocked_cycles;
  tally["starved_cycles"] += fabric.counters().credit_wait_cycles;
  tally["tailgaters"] += count_tailgaters(fabric.trace());
  return fabric.errors();
}

int list_router_settings() {
  for (const ConfigKey& key : config_keys()) {
    if (!key.name.starts_with("router.")) continue;
    std::vector<std::string> values{"false", "true"};
    if (const auto* choice = std::get_if<ConfigKey::Choice>(&key.values)) values = choice->names;
    if (const auto* whole = std::get_if<ConfigKey::Whole>(&key.values)) {
      values = {std::to_string(whole->min), std::to_string(whole->max)};
    }
    std::erase(values, key.text({}));
    fmt::print("{} {} {}\n", key.name, key.text({}), joined(values, " "));
  }
  return 0;
}

int run_lockstep(const std::vector<std::string>& arguments) {
  if (arguments.empty()) return list_router_settings();
  Config config;
  for (std::size_t index = 3; index < arguments.size(); ++index) {
    const std::vector<std::string_view> parts = split(arguments[index], "=");
    const ConfigKey* key = find_config_key(parts.at(0));
    if (key == nullptr) throw InputError("unknown key in " + arguments[index]);
    key->set(config, parts.at(1));
  }
  const Tetrahedron topology(std::stoul(arguments.at(0)));
  Tally tally;
  for (std::uint64_t episode = 0; tally["router_cycles"] < std::stoull(arguments.at(1));
       ++episode) {
    const auto errors = run_episode(topology, config, arguments.at(2), episode, tally);
    if (errors.empty()) continue;
    fmt::print("{}\n", errors.front());
    return 1;
  }
  for (const auto& [name, count] : tally) fmt::print("{} {}\n", name, count);
  return 0;
}

}  // namespace
}  // namespace flitcube

int main(int argc, char** argv) {
  try {
    return flitcube::run_lockstep({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    fmt::print("{}\n", error.what());
    return 2;
  }
}
