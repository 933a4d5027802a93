#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/cli/options.h"
#include "app/cli/settings.h"
#include "models/fabric/fabric_options.h"
#include "sw/base/types.h"

namespace flitcube {

// Which of the shared options a command can honour, beyond those that all take.
struct Abilities {
  // --rtl-nodes, --rtl-dir, --rtl-param, --vcd with its options, --channels-csv,
  // --energy, --eject-stall and --port-timeout.
  bool simulates = false;
  // --rtl-dir and --rtl-param alone.
  bool reads_rtl = false;
  bool has_html = false;
  // --perfetto, --coverage and --energy-netlist.
  bool has_trace = false;
  // --fail-link with a cycle.
  bool survives_link_deaths = false;
  // --firmware.
  bool runs_firmware = false;
};

struct SharedOptions {
  std::optional<std::string> topology;
  std::vector<std::string> failed_links;
  std::optional<std::string> links_file;
  std::optional<std::string> preset;
  // Of the command's own input file. They count as the first --config.
  std::vector<Setting> file_settings;
  std::vector<std::string> config_files;
  std::vector<Setting> assignments;
  std::optional<Setting> engine;
  std::optional<Setting> seed;
  bool no_skip = false;
  bool json = false;
  bool explain = false;
  std::optional<std::string> suite;
  std::optional<std::string> scenario;
  std::optional<std::string> baseline;

  std::vector<NodeId> rtl_nodes;
  std::optional<std::string> rtl_dir;
  // A later value for a name wins.
  std::vector<Setting> rtl_parameters;
  std::optional<std::string> firmware;
  std::optional<std::string> vcd;
  std::vector<NodeId> vcd_nodes;
  bool vcd_internals = false;
  double eject_stall = 0;
  Cycle port_timeout = FabricOptions().port_timeout;
  std::optional<std::string> channels_csv;
  std::optional<std::string> energy;
  std::optional<std::string> energy_csv;
  bool energy_netlist = false;
  std::optional<std::string> html;
  std::optional<std::string> perfetto;
  bool coverage = false;
  // From the command's abilities.
  bool survives_link_deaths = false;

  void declare(Options& options, const Abilities& abilities);

  // Whether the JSON's keys will be shown, and not the text.
  bool shows_fields() const { return json || explain; }
  // What --preset, --config, --set and their shorthands change, in that order.
  std::vector<Setting> overrides() const;
  // The name of an option that was given and acts on the RTL; null if there is none.
  const char* rtl_option() const;
};

}  // namespace flitcube
