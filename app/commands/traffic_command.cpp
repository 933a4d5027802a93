#include <fmt/format.h>

#include <optional>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "app/commands/diagnosis_output.h"
#include "app/commands/notices.h"
#include "app/commands/traffic_output.h"
#include "app/commands/traffic_values.h"
#include "app/formats/flows_csv.h"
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
  std::optional<double> rate_bytes;
  std::optional<std::vector<PacketKind>> payloads;
  std::optional<ByteCount> reply_bytes;
  std::optional<Burst> burst;
  std::optional<std::string> routing;
  Defaulted<Cycle> warmup{TrafficSpec().warmup};
  Defaulted<Cycle> cycles{TrafficSpec().cycles};
  bool find_saturation = false;
  std::optional<std::string> booksim;
  bool nearest = false;
  std::optional<std::string> noxim_table;
  std::optional<std::string> flows_csv;
  std::optional<std::string> sources_csv;

  void declare(Options& options) {
    options.add("--pattern", pattern, any_text("NAME", usages_in(pattern_kinds())),
                "Where each node sends");
    options.add("--rate", rate, real_number(0, kMaxTrafficRate),
                "Flits per node per cycle, headers and replies included");
    options.add("--packet-flits", kinds, packet_kinds(),
                "Length with the header, or a mix such as 1:0.8,8:0.2");
    options.add("--reply-flits", reply_flits, whole_number(0, kMaxTrafficPacketFlits),
                "Each target answers with a packet this long");
    options
        .add("--rate-bytes", rate_bytes, real_number(0, kMaxTrafficRate * kMaxFlitBytes),
             "The rate in bytes of payload, without headers")
        .excludes({"--rate"}, "--rate-bytes and {} both set the load; give one");
    options
        .add("--packet-bytes", payloads, payload_kinds(),
             "Payload without the header, or a mix such as 8:0.8,64:0.2")
        .excludes({"--packet-flits"}, "--packet-bytes and {} both set the length; give one");
    options
        .add("--reply-bytes", reply_bytes, byte_size(kMaxTrafficPacketBytes),
             "Each target answers with this much payload")
        .excludes({"--reply-flits"}, "--reply-bytes and {} both set the length; give one");
    options.add("--burst", burst, burst_lengths(),
                "The mean cycles for which a node sends and rests");
    add_routing_option(options, routing, "How packets are routed");
    options.add("--warmup", warmup, whole_number(0, kMaxTrafficCycles),
                "Cycles before the measurement");
    options.add("--cycles", cycles, whole_number(1, kMaxTrafficCycles), "Cycles of measurement");
    options
        .flag("--find-saturation", find_saturation,
              "Search for the highest rate that the network sustains")
        .excludes({"--rate", "--rate-bytes", "--vcd", "--energy-netlist"},
                  "{} cannot be used with --find-saturation: the search makes many runs, at rates "
                  "of its own");
    options.add("--booksim", booksim, input_file(),
                "Take the network, routers and traffic from a BookSim configuration");
    options.flag("--nearest", nearest, "Run a BookSim file even if its result may not be BookSim's")
        .needs("--booksim", "--nearest needs --booksim FILE");
    options.add("--noxim-table", noxim_table, input_file(), "Take the traffic from a Noxim table")
        .excludes(
            {"--booksim", "--pattern", "--burst", "--rate-bytes", "--find-saturation"},
            "{} cannot be used with --noxim-table: the table says who sends to whom, and when");
    options.add("--flows-csv", flows_csv, output_file(),
                "Write the load and latency from each node to each other");
    options.add("--sources-csv", sources_csv, output_file(), "Write the same for each source");
  }
};

void apply_lengths(const TrafficArguments& arguments, unsigned flit_bytes, TrafficSpec& spec) {
  if (arguments.kinds.given) spec.kinds = arguments.kinds.value;
  if (arguments.payloads) spec.kinds = *arguments.payloads;
  for (PacketKind& kind : spec.kinds) {
    if (kind.bytes > 0) kind.flits = PacketLength::of_payload(kind.bytes, flit_bytes).flits;
    kind.reply_flits = arguments.reply_flits.value_or(kind.reply_flits);
    if (!arguments.reply_bytes) continue;
    kind.reply_bytes = *arguments.reply_bytes;
    kind.reply_flits = PacketLength::of_payload(kind.reply_bytes, flit_bytes).flits;
  }
}

double rate_in_flits(double rate_bytes, const Fabric& fabric, const TrafficSpec& spec) {
  const double bytes_a_flit = payload_bytes_a_flit(fabric, spec);
  if (bytes_a_flit <= 0) {
    throw InputError("--rate-bytes needs payload, but the packets are all header; lengthen them");
  }
  const double rate = rate_bytes / bytes_a_flit;
  if (rate <= kMaxTrafficRate) return rate;
  throw InputError(fmt::format("--rate-bytes comes to {:.4g} flits a cycle, past the limit of {}",
                               rate, kMaxTrafficRate));
}

// Each option that the user gave replaces its part of `spec`.
void apply_traffic_options(const TrafficArguments& arguments, const Topology& topology,
                           const Config& config, TrafficSpec& spec) {
  if (arguments.pattern.given || !spec.pattern.draw) {
    spec.pattern = make_pattern(arguments.pattern.value, topology, config.seed);
  }
  if (arguments.rate.given || !arguments.booksim) spec.rate = arguments.rate.value;
  if (arguments.burst) spec.burst = arguments.burst;
  apply_lengths(arguments, config.router.flit_bytes, spec);
  if (arguments.routing) spec.routing = *arguments.routing;
  if (arguments.warmup.given) spec.warmup = arguments.warmup.value;
  if (arguments.cycles.given) spec.cycles = arguments.cycles.value;
  spec.tallies_flows = arguments.flows_csv || arguments.sources_csv;
  spec.diagnoses = true;
}

void apply_noxim_table(const TrafficArguments& arguments, const Topology& topology,
                       TrafficSpec& spec) {
  const double chance =
      arguments.rate.given ? spec.rate / mean_flits(spec.kinds) : kNoximDefaultChance;
  NoximTable table = read_noxim_table(LineReader(arguments.noxim_table.value()),
                                      topology.endpoint_count(), chance);
  if (arguments.rate.given && !table.uses_default) {
    throw InputError("--rate would have no effect: every row of the table gives its own pir");
  }
  if (chance > 1) throw InputError("--rate comes to more than one packet a cycle for a row");
  spec.flows = std::move(table.flows);
}

Outcome simulate_traffic(const TrafficArguments& arguments, const Invocation& invocation,
                         const Topology& topology, TrafficSpec spec) {
  Outcome outcome;
  TrafficResult result;
  if (arguments.find_saturation) {
    SaturationSearch search = find_saturation(topology, invocation.config, invocation.fabric, spec,
                                              progress_bar("traffic"));
    add_saturation(outcome, search);
    result = std::move(search.knee);
    result.diagnosis = std::move(search.diagnosis);
  } else {
    Fabric fabric(topology, invocation.config, invocation.fabric);
    if (arguments.rate_bytes) spec.rate = rate_in_flits(*arguments.rate_bytes, fabric, spec);
    result = measure_traffic(fabric, spec, progress_bar("traffic"));
  }
  add_traffic(outcome, result);
  if (result.diagnosis) {
    if (arguments.find_saturation) {
      outcome.text +=
          fmt::format("\nWhat limits it, seen at rate {:.4g}:\n", result.diagnosis->rate);
    }
    add_diagnosis(outcome, *result.diagnosis, topology, invocation.config);
  } else if (result.saturated) {
    outcome.text += "  The run is too short to say where; raise --cycles.\n";
  }
  add_verdict(outcome, result.verdict);
  outcome.fields["routing"] = spec.own_routing ? "booksim" : spec.routing;
  if (!spec.own_routing) {
    notice_long_routes(outcome, topology, invocation.config, spec.routing, spec.route_memo);
  }
  if (arguments.flows_csv) write_file(*arguments.flows_csv, flows_csv(result.flows, result.window));
  if (arguments.sources_csv) {
    write_file(*arguments.sources_csv, sources_csv(result.flows, result.window));
  }
  if (invocation.wants_report()) outcome.detail["histogram"] = result.latency.histogram.bins();
  outcome.trace = std::move(result.trace);
  outcome.activity = std::move(result.activity);
  outcome.first_active_cycle = result.window_start;
  outcome.active_cycles = result.window;
  return outcome;
}

BookSimOptions booksim_options(const TrafficArguments& arguments) {
  BookSimOptions options;
  if (arguments.routing) options.routing = *arguments.routing;
  if (arguments.rate.given || arguments.rate_bytes) options.rate = arguments.rate.value;
  if (arguments.pattern.given) options.given.insert("--pattern");
  if (arguments.kinds.given || arguments.payloads) options.given.insert("--packet-flits");
  if (arguments.burst) options.given.insert("--burst");
  if (arguments.routing) options.given.insert("--routing");
  if (arguments.warmup.given) options.given.insert("--warmup");
  if (arguments.cycles.given) options.given.insert("--cycles");
  if (arguments.nearest) options.given.insert("--nearest");
  return options;
}

Outcome run_booksim(const TrafficArguments& arguments, Invocation& invocation) {
  BookSimStudy study =
      read_booksim(LineReader(arguments.booksim.value()), invocation, booksim_options(arguments));
  apply_traffic_options(arguments, study.topology, invocation.config, study.spec);
  Outcome outcome = simulate_traffic(arguments, invocation, study.topology, study.spec);
  add_booksim_account(outcome, study);
  return outcome;
}

Outcome run_traffic(const TrafficArguments& arguments, Invocation& invocation) {
  if (arguments.booksim) return run_booksim(arguments, invocation);

  TrafficSpec spec{.routing = invocation.routing(arguments.routing)};
  const Topology& topology = invocation.topology();
  apply_traffic_options(arguments, topology, invocation.config, spec);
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
