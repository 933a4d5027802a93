#include <fmt/core.h>

#include <initializer_list>

#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/traffic_output.h"
#include "app/commands/traffic_values.h"
#include "app/peers/booksim_study.h"
#include "app/peers/noxim_table.h"
#include "sw/base/files.h"
#include "sw/base/named.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

void refuse_beside(const Invocation& invocation, const std::string& option,
                   std::initializer_list<const char*> others, const char* reason) {
  for (const char* other : others) {
    if (invocation.has(option) && invocation.has(other)) {
      throw InputError(fmt::format("{} cannot be used with {}: {}", other, option, reason));
    }
  }
}

// Each option that the user gave replaces its part of `spec`.
void apply_traffic_options(const Invocation& invocation, const Topology& topology,
                           TrafficSpec& spec) {
  if (invocation.has("--pattern") || !spec.pattern) {
    spec.pattern = make_pattern(invocation.text("--pattern"), topology, invocation.config.seed);
  }
  if (invocation.has("--rate") || !invocation.has("--booksim")) {
    spec.rate = invocation.real("--rate", 0, kMaxTrafficRate);
  }
  if (invocation.has("--burst")) spec.burst = parse_burst(invocation.text("--burst"));
  if (invocation.has("--packet-flits")) {
    spec.kinds = parse_packet_kinds(invocation.text("--packet-flits"));
  }
  if (invocation.has("--reply-flits")) {
    const auto flits = invocation.integer("--reply-flits", 0, kMaxTrafficPacketFlits);
    for (PacketKind& kind : spec.kinds) kind.reply_flits = static_cast<std::uint32_t>(flits);
  }
  if (invocation.has("--routing")) {
    spec.routing = row_named(routing_policies(), invocation.text("--routing"), "--routing").name;
  }
  if (invocation.has("--warmup"))
    spec.warmup = invocation.integer("--warmup", 0, kMaxTrafficCycles);
  if (invocation.has("--cycles"))
    spec.cycles = invocation.integer("--cycles", 1, kMaxTrafficCycles);
}

void apply_noxim_table(const Invocation& invocation, const Topology& topology, TrafficSpec& spec) {
  const double chance =
      invocation.has("--rate") ? spec.rate / mean_flits(spec.kinds) : kNoximDefaultChance;
  NoximTable table =
      read_noxim_table(LineReader(invocation.text("--noxim-table")), topology.node_count(), chance);
  if (invocation.has("--rate") && !table.uses_default) {
    throw InputError("--rate would have no effect: every row of the table gives its own pir");
  }
  if (chance > 1) throw InputError("--rate comes to more than one packet a cycle for a row");
  spec.flows = std::move(table.flows);
}

Outcome simulate_traffic(const Invocation& invocation, const Topology& topology,
                         const TrafficSpec& spec) {
  Outcome outcome;
  TrafficResult result;
  if (invocation.has("--find-saturation")) {
    SaturationSearch search = find_saturation(topology, invocation.config, invocation.fabric, spec);
    add_saturation(outcome, search);
    result = std::move(search.knee);
  } else {
    Fabric fabric(topology, invocation.config, invocation.fabric);
    result = measure_traffic(fabric, spec);
  }
  add_traffic(outcome, result);
  add_verdict(outcome, result.verdict);
  if (invocation.has("--channels-csv")) {
    write_file(invocation.text("--channels-csv"), channels_csv(result));
  }
  if (invocation.wants_report()) outcome.detail = traffic_detail(result);
  outcome.trace = std::move(result.trace);
  return outcome;
}

const Topology& booksim_topology(Invocation& invocation, const BookSimStudy& study) {
  if (invocation.has("--topology") && invocation.text("--topology") != study.topology) {
    throw InputError("--topology cannot be used with --booksim: the file names the network");
  }
  if (!study.grid) return invocation.topology(study.topology);
  return invocation.adopt_topology(std::make_unique<Grid>(*study.grid));
}

void add_booksim_keys(Outcome& outcome, const Topology& topology, const BookSimStudy& study) {
  Json idle = Json::array();
  std::string text;
  for (const auto& [key, reason] : study.without_effect) {
    idle.push_back(key);
    text += fmt::format("no effect here: {} ({})\n", key, reason);
  }
  outcome.fields["booksim"] = {
      {"network", topology.name()}, {"honoured", study.honoured}, {"no_effect", std::move(idle)}};
  if (!text.empty()) outcome.text += "\n" + text;
}

Outcome run_booksim(Invocation& invocation) {
  BookSimStudy study = read_booksim(LineReader(invocation.text("--booksim")));
  invocation.set_defaults(study.settings);
  const Topology& topology = booksim_topology(invocation, study);
  if (!invocation.has("--pattern")) study.spec.pattern = study.pattern(topology);
  apply_traffic_options(invocation, topology, study.spec);
  if (study.uses_vc_classes &&
      (invocation.config.router.vcs < 2 || routing_policy(study.spec.routing).needs_vc_classes)) {
    throw InputError(
        "a torus needs two classes of virtual channel for its rings, so it takes neither "
        "router.vcs=1 nor --routing valiant");
  }
  Outcome outcome = simulate_traffic(invocation, topology, study.spec);
  add_booksim_keys(outcome, topology, study);
  return outcome;
}

Outcome run_traffic(Invocation& invocation) {
  refuse_beside(invocation, "--noxim-table",
                {"--booksim", "--pattern", "--burst", "--find-saturation"},
                "the table says who sends to whom, and when");
  refuse_beside(invocation, "--find-saturation", {"--rate", "--vcd"},
                "the search makes many runs, at rates of its own");
  if (invocation.has("--booksim")) return run_booksim(invocation);

  const Topology& topology = invocation.topology();
  TrafficSpec spec;
  apply_traffic_options(invocation, topology, spec);
  if (invocation.has("--noxim-table")) apply_noxim_table(invocation, topology, spec);
  return simulate_traffic(invocation, topology, spec);
}

std::vector<Option> traffic_options() {
  using Kind = Option::Kind;
  const TrafficSpec defaults;
  return {
      {"--pattern", joined(names_in(pattern_kinds()), ", ") + "; or hotspot:NODE:SHARE",
       Kind::kValue, "uniform"},
      {"--rate", "Flits per node per cycle, headers and replies included", Kind::kValue, "0.1"},
      {"--packet-flits", "Length with the header, or a mix such as 1:0.8,8:0.2", Kind::kValue,
       std::to_string(defaults.kinds.front().flits)},
      {"--reply-flits", "Each target answers with a packet this long"},
      {"--burst", "ON:OFF, the mean cycles for which a node sends and rests"},
      {"--routing", "dor (the topology's own routes) or valiant", Kind::kValue, "dor"},
      {"--warmup", "Cycles before the measurement", Kind::kValue, std::to_string(defaults.warmup)},
      {"--cycles", "Cycles of measurement", Kind::kValue, std::to_string(defaults.cycles)},
      {"--find-saturation", "Search for the highest rate that the network sustains", Kind::kFlag},
      {"--booksim", "Take the network, routers and traffic from a BookSim configuration"},
      {"--noxim-table", "Take the traffic from a Noxim table"},
      {"--channels-csv", "Write each channel's use to this file", Kind::kOutputFile},
  };
}

}  // namespace

Command traffic_command() {
  return {
      .name = "traffic",
      .summary = "Measure latency and throughput under synthetic traffic",
      .example = "--topology cube:6 --pattern uniform --rate 0.3",
      .options = traffic_options(),
      .run = run_traffic,
      .simulates = true,
      .has_html = true,
      .has_perfetto = true,
  };
}

}  // namespace flitcube
