#include "app/cli/shared_options.h"

#include <fmt/format.h>

#include "app/networks/open_topology.h"
#include "models/config/settings.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"
#include "sw/topology/topology_kinds.h"

namespace flitcube {
namespace {

// At 1 nothing would ever arrive.
constexpr double kMaxEjectStall = 0.999;

Setting split_at_equals(std::string_view text, const std::string& option, const char* form) {
  const std::size_t equals = text.find('=');
  if (equals == text.npos) {
    throw InputError(fmt::format("{} is {}; it must be {}", option, excerpt(text), form));
  }
  return {std::string(trimmed(text.substr(0, equals))),
          std::string(trimmed(text.substr(equals + 1)))};
}

Setting parse_rtl_parameter(std::string_view text, const std::string& option) {
  return split_at_equals(text, option, "NAME=VALUE");
}

Setting parse_assignment(std::string_view text, const std::string& option) {
  const Setting typed = split_at_equals(text, option, "KEY=VALUE");
  std::string_view value = typed.value;
  if (value.size() >= 2 && value.front() == '"' && value.back() == '"') {
    value = value.substr(1, value.size() - 2);
  }
  return {lower_case(typed.key), std::string(value)};
}

Values<std::string> network_name() {
  Values<std::string> values = any_text("NETWORK", usages_in(topology_kinds()));
  values.form.lines.push_back(
      usage_line(fmt::format("{}EDGES.csv", kGraphFilePrefix), "the links that a file lists"));
  values.form.file = FileRole::kInput;
  values.form.file_prefix = kGraphFilePrefix;
  return values;
}

Values<std::string> energy_source() {
  Values<std::string> values =
      any_text("TABLE", {usage_line("osu018", "measured from the router, in 180 nm standard cells"),
                         usage_line("CELLS.lib", "the same in your own library"),
                         usage_line("TABLE.toml", "a table of energies")});
  values.form.file = FileRole::kInput;
  return values;
}

// `--NAME VALUE`, short for `--set NAME=VALUE`.
void add_shorthand(Options& options, const std::string& name, std::optional<Setting>& member) {
  const ConfigKey& key = *find_config_key(name);
  const Values<Setting> values{
      {.placeholder = "VALUE", .lines = {key.range()}, .fallback = key.text({})},
      [name](const std::string& text, const std::string&) {
        return Setting{name, text};
      }};
  options.add("--" + name, member, values, key.help);
}

}  // namespace

void SharedOptions::declare(Options& options, const Abilities& abilities) {
  options.add("--topology", topology, network_name(), "The network");
  survives_link_deaths = abilities.survives_link_deaths;
  options.add("--fail-link", failed_links, any_text(survives_link_deaths ? "A-B[@CYCLE]" : "A-B"),
              survives_link_deaths
                  ? "Remove the link between two nodes, or let it die in that cycle of the move"
                  : "Remove the link between two nodes");
  options.add("--links", links_file, input_file(),
              "A CSV file of links with their own delay or rate");
  options.add("--preset", preset, name_among(presets()),
              "Start from the settings of a real machine");
  options.add("--config", config_files, input_file(), "A TOML file of settings");
  options.add("--set", assignments, Values<Setting>{{"KEY=VALUE"}, parse_assignment},
              "One setting; `flitcube help settings` lists them");
  add_shorthand(options, "engine", engine);
  add_shorthand(options, "seed", seed);
  options.flag("--no-skip", no_skip, "Step every cycle; the result is the same");
  options.flag("--json", json, "Print one JSON object instead of text");
  options.flag("--explain", explain, "List that object's keys, each with its unit and meaning")
      .excludes({"--json"}, "--explain lists the keys of {} as text, so give one of the two");
  options.add("--suite", suite, input_file(), "Judge the run as `regress` would, by this suite")
      .needs("--scenario", "--suite needs --scenario NAME");
  options.add("--scenario", scenario, any_text("NAME"), "The scenario whose expectations count")
      .needs("--suite", "--scenario needs --suite FILE");
  options.add("--baseline", baseline, any_text("WITH"), "Which of its baselines, by their `with`")
      .needs("--suite", "--baseline needs --suite FILE");
  if (abilities.simulates) {
    options.add("--rtl-nodes", rtl_nodes, node_list(), "Put the RTL router at these nodes only");
    options.add("--eject-stall", eject_stall, real_number(0, kMaxEjectStall),
                "The chance, in each cycle, that a node takes no flit from a channel");
    options.add("--port-timeout", port_timeout, whole_number(1, kMaxPortTimeout),
                "Cycles that a router may take to send a flit or return a credit");
  }
  if (abilities.simulates || abilities.reads_rtl) {
    options.add("--rtl-dir", rtl_dir, input_folder(), "Use this edited copy of rtl/");
    options.add("--rtl-param", rtl_parameters, Values<Setting>{{"NAME=VALUE"}, parse_rtl_parameter},
                "Set a parameter that you have added to flitcube_router");
  }
  if (abilities.simulates) {
    options.add("--vcd", vcd, output_file(), "Write a waveform");
    options.add("--vcd-nodes", vcd_nodes, node_list(), "Record only these nodes")
        .needs("--vcd", "--vcd-nodes needs --vcd FILE");
    options.flag("--vcd-internals", vcd_internals, "Also record the signals inside RTL routers")
        .needs("--vcd", "--vcd-internals needs --vcd FILE");
    options.add("--channels-csv", channels_csv, output_file(),
                "Write each channel's use, and the waits for it");
    options.add("--energy", energy, energy_source(), "Price the run's activity");
    options.add("--energy-csv", energy_csv, output_file(), "Write each router's energy, by part")
        .needs("--energy", "--energy-csv needs --energy TABLE");
  }
  if (abilities.runs_firmware) {
    options.add("--firmware", firmware, input_file(), "Run this ELF file on the nodes' cores");
  }
  if (abilities.has_html) options.add("--html", html, output_file(), "Write a report page");
  if (abilities.has_trace) {
    options.add("--perfetto", perfetto, output_file(), "Write a trace for the Perfetto viewer");
    options.flag("--coverage", coverage, "Also count what the run made the routers do");
    options.flag("--energy-netlist", energy_netlist, "Also simulate every router's cells, slowly")
        .needs("--energy", "--energy-netlist needs --energy LIBRARY");
  }
}

std::vector<Setting> SharedOptions::overrides() const {
  std::vector<Setting> settings;
  if (preset) settings = row_named(presets(), *preset, "the preset").settings;
  settings.insert(settings.end(), file_settings.begin(), file_settings.end());
  for (const std::string& file : config_files) {
    for (const Setting& setting : read_settings(LineReader(file))) settings.push_back(setting);
  }
  settings.insert(settings.end(), assignments.begin(), assignments.end());
  if (topology) settings.push_back({"topology", *topology});
  if (links_file) settings.push_back({"links", *links_file});
  if (engine) settings.push_back(*engine);
  if (seed) settings.push_back(*seed);
  if (no_skip) settings.push_back({"skip", "false"});
  if (!failed_links.empty()) {
    Settings so_far;
    for (const Setting& setting : settings) apply(setting, so_far);
    for (const std::string& link : failed_links) so_far.failed_links.push_back(link);
    settings.push_back({"failed_links", joined(so_far.failed_links, ",")});
  }
  return settings;
}

const char* SharedOptions::rtl_option() const {
  if (!rtl_nodes.empty()) return "--rtl-nodes";
  if (rtl_dir) return "--rtl-dir";
  if (vcd_internals) return "--vcd-internals";
  return rtl_parameters.empty() ? nullptr : "--rtl-param";
}

}  // namespace flitcube
