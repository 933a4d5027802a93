#include "app/cli/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <variant>

#include "app/io/json.h"
#include "app/io/toml_file.h"
#include "app/terminal/display.h"
#include "models/config/settings.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {

std::vector<std::string> setting_keys() {
  std::vector<std::string> names{"topology", "failed_links", "links"};
  for (const ConfigKey& key : config_keys()) names.push_back(key.name);
  return names;
}

void apply(const Setting& setting, Settings& settings) {
  if (const ConfigKey* key = find_config_key(setting.key)) {
    key->set(settings.config, setting.value);
  } else if (setting.key == "topology") {
    settings.topology = trimmed(setting.value);
  } else if (setting.key == "failed_links") {
    const auto links = split(setting.value, ",[]\"'");
    settings.failed_links.assign(links.begin(), links.end());
  } else if (setting.key == "links") {
    settings.links_file = trimmed(setting.value);
  } else {
    throw InputError(fmt::format("unknown key {}{}", excerpt(setting.key),
                                 suggestion(setting.key, setting_keys())));
  }
}

Json settings_json(const Settings& settings) {
  Json tree{{"topology", settings.topology},
            {"failed_links", settings.failed_links},
            {"links", settings.links_file}};
  for (const ConfigKey& key : config_keys()) {
    Json* place = &tree;
    for (const std::string_view part : split(key.name, ".")) place = &(*place)[std::string(part)];
    std::visit([&](const auto& value) { *place = value; }, key.get(settings.config));
  }
  return tree;
}

std::string settings_help() {
  std::vector<std::vector<std::string>> rows{{"topology", "As --topology"},
                                             {"failed_links", "As --fail-link, such as 0-1,2-6"},
                                             {"links", "As --links"}};
  for (const ConfigKey& key : config_keys()) {
    rows.push_back({key.name, key.help});
    rows.push_back({"", fmt::format("  {} (default {})", key.range(), key.text({}))});
  }
  return "Settings, for --set KEY=VALUE, --config FILE, sweeps and regressions:\n\n" +
         format_table(rows);
}

const std::vector<Preset>& presets() {
  static const std::vector<Preset> all{{"ipsc2",
                                        "the Intel iPSC/2",
                                        {{"router.flit_bytes", "1"},
                                         {"router.switching", "circuit"},
                                         {"node.startup_cycles", "840"},
                                         {"clock.mhz", "2.8"}}}};
  return all;
}

bool sets(const std::vector<Setting>& settings, std::string_view key) {
  return std::ranges::count(settings, key, &Setting::key) != 0;
}

std::vector<Setting> read_settings(LineReader lines) {
  return settings_in(read_toml(std::move(lines)));
}

std::vector<Setting> settings_in(const TomlValue& table) {
  std::vector<Setting> settings;
  for (const TomlValue& entry : table.flattened()) {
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
