#include "models/fast/shortcuts.h"

#include <algorithm>
#include <array>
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
    "node.startup_cycles",
    "node.copy_bytes_per_cycle",
    "node.suspend_cycles",
    "node.resume_cycles",
    "compaction.plan_cycles",
    "clock.mhz",
});

// These keep the timing contract, and have no shortcut yet.
constexpr auto kSteppedSettings = std::to_array<std::string_view>({
    "router.vnets",
    "router.priority",
    "router.starvation_limit",
    "router.multicast",
    "router.adaptive",
});

bool is_stepped(std::string_view setting) {
  return std::ranges::count(kSteppedSettings, setting.substr(0, setting.find('='))) != 0;
}

bool is_known_setting(std::string_view entry) {
  return std::ranges::find(kKnownSettings, entry) != kKnownSettings.end();
}

std::vector<std::string> settings_beyond_accelerator(const Config& config) {
  std::vector<std::string> unknown;
  for (const ConfigKey& key : config_keys()) {
    if (key.has_default(config) || is_known_setting(key.name)) continue;
    const std::string setting = key.name + "=" + key.text(config);
    if (!is_known_setting(setting)) unknown.push_back(setting);
  }
  return unknown;
}

}  // namespace

bool has_separable_allocator(const RouterConfig& router) {
  return router.vc_allocator != VcAllocator::kCombined || router.shares_crossbar_inputs();
}

std::vector<std::string> unknown_settings(const Config& config) {
  std::vector<std::string> unknown = settings_beyond_accelerator(config);
  std::erase_if(unknown, is_stepped);
  return unknown;
}

std::vector<std::string> settings_without_shortcut(const Config& config) {
  std::vector<std::string> settings = settings_beyond_accelerator(config);
  // Each arbiter of a separable allocator would need the ages of all its requesters.
  if (has_separable_allocator(config.router) && config.router.arbiter == Arbiter::kLeastRecent) {
    settings.emplace_back("router.arbiter=least-recent");
  }
  return settings;
}

}  // namespace flitcube
