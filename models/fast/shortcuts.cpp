#include "models/fast/shortcuts.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "models/config/settings.h"

namespace flitcube {
namespace {

// A key alone stands for all its values. Defaults need no entry.
constexpr auto kKnownSettings = std::to_array<std::string_view>({
    "router.flit_bytes",
    "router.buffer_flits",
    "router.stages",
    "router.vcs",
    "router.switching=circuit",
    "router.switching=cut-through",
    "router.switching=store-and-forward",
    "router.arbiter=fixed",
    "router.arbiter=least-recent",
    "router.ports=one",
    "router.head_cycles",
    "router.vc_allocator=speculative",
    "router.vc_allocator=separate",
    "router.vc_release=credit",
    "router.crossbar=per-input",
    "router.input_speedup",
    "router.vc_matching=input-first",
    "router.switch_matching=input-first",
    "router.vc_choice=kept",
    "link.cycles",
    "link.credit_delay",
    "node.inject_cycles",
    "node.eject_cycles",
    "node.inject_credit_cycles",
    "node.eject_credit_cycles",
    "node.inject_vcs=any",
    "node.inject_choice=in-turn",
    "node.eject_vcs=class",
    "node.loopback=router",
    "node.max_packet_flits",
    // These act above the network.
    "engine",
    "seed",
    "skip",
    "node.core",
    "node.startup_cycles",
    "node.copy_bytes_per_cycle",
    "node.suspend_cycles",
    "node.resume_cycles",
    "compaction.plan_cycles",
    "clock.mhz",
});

// The lanes lack these. A new mechanism needs a place only here, and in models/fast/sliced.
constexpr auto kSettingsOfPlanes = std::to_array<std::string_view>({
    "router.vnets",
    "router.priority=strict",
    "router.starvation_limit",
    "router.multicast",
    "router.adaptive",
});

std::vector<std::string> settings_beyond(const Config& config,
                                         std::span<const std::string_view> more) {
  const auto is_known = [more](std::string_view entry) {
    return std::ranges::count(kKnownSettings, entry) + std::ranges::count(more, entry) != 0;
  };
  std::vector<std::string> unknown;
  for (const ConfigKey& key : config_keys()) {
    if (key.has_default(config) || is_known(key.name)) continue;
    const std::string setting = key.name + "=" + key.text(config);
    if (!is_known(setting)) unknown.push_back(setting);
  }
  return unknown;
}

}  // namespace

std::vector<std::string> unknown_settings(const Config& config) {
  return settings_beyond(config, kSettingsOfPlanes);
}

bool has_separable_allocator(const RouterConfig& router) {
  return router.vc_allocator != VcAllocator::kCombined || router.shares_crossbar_inputs();
}

bool lanes_can_run(const Config& config, const FabricOptions& options) {
  const bool ranks_by_age =
      has_separable_allocator(config.router) && config.router.arbiter == Arbiter::kLeastRecent;
  return !ranks_by_age && options.link_deaths.empty() && settings_beyond(config, {}).empty();
}

}  // namespace flitcube
