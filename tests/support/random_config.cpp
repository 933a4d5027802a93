#include "tests/support/random_config.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "models/config/settings.h"

namespace flitcube {
namespace {

// A choice stands as its index. Any other whole number is drawn from the bottom of its range.
const std::map<std::string, std::vector<std::uint64_t>> kTellingValues{
    {"router.flit_bytes", {1, 2, 3, 4, 4, 9, kMaxFlitBytes}},
    {"router.buffer_flits", {1, 2, 3, 5, 8, 8, 16}},
    {"router.vcs", {1, 1, 1, 2, 3, kMaxVcs}},
    {"router.head_cycles", {0, 0, 0, 0, 1, 2, kMaxHeadCycles}},
    {"router.vc_allocator", {0, 0, 0, 0, 1, 2}},
    {"router.vc_release", {0, 0, 0, 1}},
    {"router.vc_choice", {0, 0, 0, 1}},
    {"router.crossbar", {0, 0, 1}},
    {"router.input_speedup", {1, 1, 2, 3, kMaxVcs}},
    {"node.inject_credit_cycles", {0, 0, 0, 0, 1, 3, 12}},
    {"node.eject_credit_cycles", {0, 0, 0, 0, 1, 3, 12}},
    {"link.cycles", {1, 1, 2, 5, 40}},
    {"node.max_packet_flits", {0, 0, 0, 0, 0, 0, 0, 0, 14, 23}},
};

const std::set<std::string> kMechanisms{"router.vnets", "router.priority",
                                        "router.starvation_limit", "router.multicast",
                                        "router.adaptive"};

void draw_setting(const ConfigKey& key, Random& random, Config& config) {
  if (const auto values = kTellingValues.find(key.name); values != kTellingValues.end()) {
    key.write(config, values->second[random.below(values->second.size())]);
  } else if (const auto* whole = std::get_if<ConfigKey::Whole>(&key.values)) {
    const std::uint64_t span = std::min<std::uint64_t>(whole->max - whole->min + 1, 9);
    if (random.chance(0.6)) key.write(config, whole->min + random.below(span));
  } else if (const auto* real = std::get_if<ConfigKey::Real>(&key.values)) {
    key.set(config, std::to_string(real->min + random.unit() * (real->max - real->min)));
  } else if (const auto* choice = std::get_if<ConfigKey::Choice>(&key.values)) {
    key.write(config, random.below(choice->names.size()));
  } else {
    key.write(config, random.below(2));
  }
}

}  // namespace

Config random_config(Random& random) {
  Config config;
  for (const ConfigKey& key : config_keys()) {
    if (key.name == "engine" || key.name == "skip" || kMechanisms.contains(key.name)) continue;
    // A core runs no program of the tests, so it has random tests of its own.
    if (key.name == "node.core") continue;
    draw_setting(key, random, config);
  }
  if (config.router.buffers_whole_packets()) {
    config.router.buffer_flits += config.router.flit_bytes < 4 ? 13 : 4;
    config.node.max_packet_flits = 0;
  }
  config.seed = random.next();
  return config;
}

Config with_mechanisms(Config config, Random& random) {
  for (const std::string& name : kMechanisms) draw_setting(*find_config_key(name), random, config);
  config.router.vcs = std::min(config.router.vcs, kMaxVcs / config.router.vnets);
  return config;
}

}  // namespace flitcube
