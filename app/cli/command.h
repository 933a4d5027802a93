#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "app/cli/settings.h"
#include "models/config/config.h"
#include "models/fabric/fabric_options.h"
#include "models/fabric/observations.h"
#include "sw/topology/topology.h"

namespace flitcube {

using Json = nlohmann::ordered_json;

// On one line. Bytes that are not UTF-8 become U+FFFD.
std::string json_text(const Json& json);

struct Option {
  enum class Kind : std::uint8_t { kValue, kRequired, kFlag, kRepeated, kOutputFile };

  // `--from`; or `FILE`, for a positional argument.
  std::string name;
  std::string help;
  Kind kind = Kind::kValue;
  // The default; empty for none.
  std::string fallback;
};

// A parsed command line.
class Invocation {
 public:
  // `given` has an entry for each of `options`.
  Invocation(const std::vector<Option>& options,
             std::map<std::string, std::vector<std::string>> given);

  // The defaults, then --preset, --config and --set; validated.
  Config config;
  // From --rtl-nodes, --rtl-dir, --vcd and --vcd-nodes; `trace` is set if a report needs one.
  FabricOptions fabric;

  // Whether the user gave the option.
  bool has(const std::string& option) const;
  // What the user gave, or else the fallback.
  const std::string& text(const std::string& option) const;
  const std::vector<std::string>& all(const std::string& option) const;
  std::uint64_t integer(const std::string& option, std::uint64_t min, std::uint64_t max) const;
  double real(const std::string& option, double min, double max) const;

  // --topology, or else `implied`, less each --fail-link. InputError if there is neither.
  const Topology& topology(const std::string& implied = "");
  // In place of that, a network that an input file describes and --topology cannot name.
  const Topology& adopt_topology(std::unique_ptr<Topology> topology);
  // Null if the command asked for neither.
  const Topology* used_topology() const { return topology_.get(); }

  // For commands whose input file holds settings, such as `{"router.vcs", "4"}`: these take the
  // place of the defaults, below --preset, --config and --set.
  void set_defaults(const std::vector<std::pair<std::string, std::string>>& settings);

  // Whether to fill Outcome::detail.
  bool wants_report() const;

  // What --preset, --config, --set and their shorthands changed, in order.
  const std::vector<Setting>& overrides() const { return overrides_; }
  // `config` with the topology and failed links, as the run used them.
  Settings settings() const;

 private:
  void apply_settings();
  void read_fabric_options();
  const Topology& checked_topology() const;

  // Every option of the command, given or not.
  std::map<std::string, std::vector<std::string>> given_;
  std::map<std::string, std::string> fallbacks_;
  std::vector<Setting> defaults_;
  std::vector<Setting> overrides_;
  std::string topology_name_;
  std::unique_ptr<Topology> topology_;
};

struct Outcome {
  // For --json.
  Json fields = Json::object();
  // For people.
  std::string text;
  // False gives exit status 1.
  bool ok = true;
  // For --html and --perfetto only.
  Json detail = Json::object();
  Trace trace;
};

struct Command {
  std::string name;
  std::string summary;
  // The arguments of one run, for --help.
  std::string example;
  std::vector<Option> options;
  Outcome (*run)(Invocation&) = nullptr;
  // Takes --rtl-nodes, --rtl-dir, --vcd and --vcd-nodes.
  bool simulates = false;
  bool has_html = false;
  bool has_perfetto = false;
};

}  // namespace flitcube
