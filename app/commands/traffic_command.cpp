#include <fmt/core.h>

#include <optional>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "app/commands/notices.h"
#include "app/commands/traffic_output.h"
#include "app/commands/traffic_values.h"
#include "app/io/progress_bar.h"
#include "app/peers/booksim_study.h"
#include "app/peers/noxim_table.h"
#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

struct TrafficArguments {
  Defaulted<std::string> pattern{"uniform"};
  Defaulted<double> rate{0.1};
  Defaulted<std::vector<PacketKind>> kinds{TrafficSpec().kinds};
  std::optional<std::uint32_t> reply_flits;
  std::optional<Burst> burst;
  Defaulted<std::string> routing{TrafficSpec().routing};
  Defaulted<Cycle> warmup{TrafficSpec().warmup};
  Defaulted<Cycle> cycles{TrafficSpec().cycles};
  bool find_saturation = false;
  std::optional<std::string> booksim;
  std::optional<std::string> noxim_table;
  std::optional<std::string> channels_csv;

  void declare(Options& options) {
    options.add("--pattern", pattern, any_text("NAME", usages_in(pattern_kinds())),
                "Where each node sends");
    options.add("--rate", rate, real_number(0, kMaxTrafficRate),
                "Flits per node per cycle, headers and replies included");
    options.add("--packet-flits", kinds, packet_kinds(),
                "Length with the header, or a mix such as 1:0.8,8:0.2");
    options.add("--reply-flits", reply_flits, whole_number(0, kMaxTrafficPacketFlits),
                "Each target answers with a packet this long");
    options.add("--burst", burst, burst_lengths(),
                "The mean cycles for which a node sends and rests");
    add_routing_option(options, routing, "How packets are routed");
    options.add("--warmup", warmup, whole_number(0, kMaxTrafficCycles),
                "Cycles before the measurement");
    options.add("--cycles", cycles, whole_number(1, kMaxTrafficCycles), "Cycles of measurement");
    options
        .flag("--find-saturation", find_saturation,
              "Search for the highest rate that the network sustains")
        .excludes({"--rate", "--vcd"},
                  "{} cannot be used with --find-saturation: the search makes many runs, at rates "
                  "of its own");
    options.add("--booksim", booksim, input_file(),
                "Take the network, routers and traffic from a BookSim configuration");
    options.add("--noxim-table", noxim_table, input_file(), "Take the traffic from a Noxim table")
        .excludes(
            {"--booksim", "--pattern", "--burst", "--find-saturation"},
            "{} cannot be used with --noxim-table: the table says who sends to whom, and when");
    options.add("--channels-csv", channels_csv, output_file(),
                "Write each channel's use to this file");
  }
};

// Each option that the user gave replaces its part of `spec`.
void apply_traffic_options(const TrafficArguments& arguments, const Topology& topology,
                           std::uint64_t seed, TrafficSpec& spec) {
  if (arguments.pattern.given || !spec.pattern.draw) {
    spec.pattern = make_pattern(arguments.pattern.value, topology, seed);
  }
  if (arguments.rate.given || !arguments.booksim) spec.rate = arguments.rate.value;
  if (arguments.burst) spec.burst = arguments.burst;
  if (arguments.kinds.given) spec.kinds = arguments.kinds.value;
  for (PacketKind& kind : spec.kinds)
    kind.reply_flits = arguments.reply_flits.value_or(kind.reply_flits);
  if (arguments.routing.given) spec.routing = arguments.routing.value;
  if (arguments.warmup.given) spec.warmup = arguments.warmup.value;
  if (arguments.cycles.given) spec.cycles = arguments.cycles.value;
}

void apply_noxim_table(const TrafficArguments& arguments, const Topology& topology,
                       TrafficSpec& spec) {
  const double chance =
      arguments.rate.given ? spec.rate / mean_flits(spec.kinds) : kNoximDefaultChance;
  NoximTable table =
      read_noxim_table(LineReader(arguments.noxim_table.value()), topology.node_count(), chance);
  if (arguments.rate.given && !table.uses_default) {
    throw InputError("--rate would have no effect: every row of the table gives its own pir");
  }
  if (chance > 1) throw InputError("--rate comes to more than one packet a cycle for a row");
  spec.flows = std::move(table.flows);
}

Outcome simulate_traffic(const TrafficArguments& arguments, const Invocation& invocation,
                         const Topology& topology, const TrafficSpec& spec) {
  Outcome outcome;
  TrafficResult result;
  if (arguments.find_saturation) {
    SaturationSearch search = find_saturation(topology, invocation.config, invocation.fabric, spec,
                                              progress_bar("traffic"));
    add_saturation(outcome, search);
    result = std::move(search.knee);
  } else {
    Fabric fabric(topology, invocation.config, invocation.fabric);
    result = measure_traffic(fabric, spec, progress_bar("traffic"));
  }
  add_traffic(outcome, result);
  add_verdict(outcome, result.verdict);
  notice_long_routes(outcome, topology, invocation.config, spec.routing);
  if (arguments.channels_csv) {
    write_file(*arguments.channels_csv, channels_csv(result));
  }
  if (invocation.wants_report()) outcome.detail = traffic_detail(result);
  outcome.trace = std::move(result.trace);
  return outcome;
}

const Topology& booksim_topology(Invocation& invocation, const BookSimStudy& study) {
  if (invocation.shared().topology.value_or(study.topology) != study.topology) {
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

Outcome run_booksim(const TrafficArguments& arguments, Invocation& invocation) {
  BookSimStudy study = read_booksim(LineReader(arguments.booksim.value()));
  invocation.set_defaults(study.settings);
  const Topology& topology = booksim_topology(invocation, study);
  if (!arguments.pattern.given) study.spec.pattern = study.pattern(topology);
  apply_traffic_options(arguments, topology, invocation.config.seed, study.spec);
  if (study.uses_vc_classes &&
      (invocation.config.router.vcs < 2 || routing_policy(study.spec.routing).needs_vc_classes)) {
    std::vector<std::string> unfit;
    for (const RoutingPolicy& policy : routing_policies()) {
      if (policy.needs_vc_classes) unfit.emplace_back(policy.name);
    }
    throw InputError(
        "a torus needs two classes of virtual channel for its rings, so it takes neither "
        "router.vcs=1 nor --routing " +
        joined(unfit, " or "));
  }
  Outcome outcome = simulate_traffic(arguments, invocation, topology, study.spec);
  add_booksim_keys(outcome, topology, study);
  return outcome;
}

Outcome run_traffic(const TrafficArguments& arguments, Invocation& invocation) {
  if (arguments.booksim) return run_booksim(arguments, invocation);

  const Topology& topology = invocation.topology();
  TrafficSpec spec;
  apply_traffic_options(arguments, topology, invocation.config.seed, spec);
  if (arguments.noxim_table) apply_noxim_table(arguments, topology, spec);
  return simulate_traffic(arguments, invocation, topology, spec);
}

}  // namespace

Command traffic_command() {
  return {.name = "traffic",
          .summary = "Measure latency and throughput under synthetic traffic",
          .example = "--topology cube:6 --pattern uniform --rate 0.3",
          .declare = with_options<TrafficArguments, run_traffic>,
          .abilities = {.simulates = true, .has_html = true, .has_trace = true}};
}

}  // namespace flitcube
