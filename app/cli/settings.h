#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "app/io/line_reader.h"
#include "models/config/config.h"

namespace flitcube {

struct TomlValue;

// `router.vcs=2`.
struct Setting {
  std::string key;
  std::string value;
};

// Everything that a configuration file can say.
struct Settings {
  Config config;
  std::string topology;
  std::vector<std::string> failed_links;
  std::string links_file;
};

std::vector<std::string> setting_keys();
// Throws InputError for an unknown key or a value out of its range.
void apply(const Setting& setting, Settings& settings);
// Nested as a configuration file is.
nlohmann::ordered_json settings_json(const Settings& settings);
// Every key, with its meaning, range and default.
std::string settings_help();

struct Preset {
  std::string name;
  std::string help;
  std::vector<Setting> settings;
};

const std::vector<Preset>& presets();

bool sets(const std::vector<Setting>& settings, std::string_view key);

std::vector<Setting> settings_in(const TomlValue& table);
std::vector<Setting> read_settings(LineReader lines);

}  // namespace flitcube
