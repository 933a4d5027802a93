#include "app/cli/settings.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "app/io/toml_file.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

struct Range {
  std::uint64_t min = 0;
  std::uint64_t max = 0;
};
struct RangeOrNone : Range {};
using Choices = std::vector<std::string>;
struct AnyValue {};

// The one table of keys: calls `key(name, member, its values)` for each.
template <typename SettingsType, typename Visitor>
void for_each_key(SettingsType& settings, const Visitor& key) {
  auto& config = settings.config;
  key("topology", settings.topology, AnyValue{});
  key("failed_links", settings.failed_links, AnyValue{});
  key("engine", config.engine, Choices{"fast", "pins", "rtl", "cosim"});
  key("seed", config.seed, Range{0, std::numeric_limits<std::int64_t>::max()});
  key("skip", config.skip, AnyValue{});
  key("router.flit_bytes", config.router.flit_bytes, Range{1, kMaxFlitBytes});
  key("router.buffer_flits", config.router.buffer_flits, Range{1, kMaxBufferFlits});
  key("router.stages", config.router.stages, Range{1, kMaxStages});
  key("router.switching", config.router.switching,
      Choices{"wormhole", "circuit", "cut-through", "store-and-forward"});
  key("router.vcs", config.router.vcs, Range{1, kMaxVcs});
  key("router.arbiter", config.router.arbiter, Choices{"round-robin", "fixed", "least-recent"});
  key("router.ports", config.router.ports, Choices{"all", "one"});
  key("link.cycles", config.link.cycles, Range{1, kMaxWireCycles});
  key("link.credit_delay", config.link.credit_delay, Range{0, kMaxWireCycles});
  key("node.inject_cycles", config.node.inject_cycles, Range{1, kMaxWireCycles});
  key("node.eject_cycles", config.node.eject_cycles, Range{1, kMaxWireCycles});
  key("node.max_packet_flits", config.node.max_packet_flits, RangeOrNone{{0, kMaxImageBytes}});
  key("node.startup_cycles", config.node.startup_cycles, Range{0, kMaxOverheadCycles});
  key("node.copy_bytes_per_cycle", config.node.copy_bytes_per_cycle, Range{1, kMaxImageBytes});
  key("node.suspend_cycles", config.node.suspend_cycles, Range{0, kMaxOverheadCycles});
  key("node.resume_cycles", config.node.resume_cycles, Range{0, kMaxOverheadCycles});
  key("compaction.plan_cycles", config.compaction.plan_cycles, Range{0, kMaxOverheadCycles});
  key("clock.mhz", config.clock.mhz, AnyValue{});
}

template <typename Integer>
void assign(Integer& member, const Setting& setting, Range range) {
  member = static_cast<Integer>(parse_integer(setting.value, setting.key, range.min, range.max));
}

void assign(unsigned& member, const Setting& setting, RangeOrNone range) {
  member = 0;
  if (lower_case(trimmed(setting.value)) != "none") assign(member, setting, Range(range));
}

template <typename Enum>
void assign(Enum& member, const Setting& setting, const Choices& choices) {
  member = static_cast<Enum>(parse_choice(setting.value, setting.key, choices));
}

void assign(bool& member, const Setting& setting, AnyValue) {
  assign(member, setting, Choices{"false", "true"});
}

void assign(double& member, const Setting& setting, AnyValue) {
  member = parse_real(setting.value, setting.key, 1e-6, 1e6);
}

void assign(std::string& member, const Setting& setting, AnyValue) {
  member = trimmed(setting.value);
}

void assign(std::vector<std::string>& member, const Setting& setting, AnyValue) {
  const auto items = split(setting.value, ",[]\"'");
  member.assign(items.begin(), items.end());
}

}  // namespace

std::vector<std::string> setting_keys() {
  std::vector<std::string> names;
  const Settings any;
  for_each_key(any, [&](const char* name, const auto&, const auto&) { names.emplace_back(name); });
  return names;
}

void apply(const Setting& setting, Settings& settings) {
  bool known = false;
  for_each_key(settings, [&](const char* name, auto& member, const auto& values) {
    if (setting.key != name) return;
    assign(member, setting, values);
    known = true;
  });
  if (!known) {
    throw InputError(fmt::format("unknown key {}{}", excerpt(setting.key),
                                 suggestion(setting.key, setting_keys())));
  }
}

nlohmann::ordered_json settings_json(const Settings& settings) {
  nlohmann::ordered_json tree;
  for_each_key(settings, [&]<typename Member>(const char* name, const Member& member,
                                              [[maybe_unused]] const auto& values) {
    nlohmann::ordered_json* place = &tree;
    for (const std::string_view part : split(name, ".")) place = &(*place)[std::string(part)];
    if constexpr (std::is_enum_v<Member>) {
      *place = values[static_cast<std::size_t>(member)];
    } else {
      *place = member;
    }
  });
  return tree;
}

std::vector<Setting> preset_settings(const std::string& name) {
  parse_choice(name, "--preset", {"ipsc2"});
  return {{"router.flit_bytes", "1"},
          {"router.switching", "circuit"},
          {"node.startup_cycles", "840"},
          {"clock.mhz", "2.8"}};
}

std::vector<Setting> read_settings(LineReader lines) {
  std::vector<Setting> settings;
  for (const TomlValue& entry : read_toml(std::move(lines)).flattened()) {
    Setting setting{entry.key, ""};
    if (setting.key == "failed_links" && entry.kind == TomlValue::Kind::kList) {
      for (const TomlValue& link : entry.items) setting.value += link.scalar() + ",";
    } else {
      setting.value = entry.scalar();
    }
    Settings trial;
    entry.located([&] { apply(setting, trial); });
    settings.push_back(setting);
  }
  return settings;
}

}  // namespace flitcube
