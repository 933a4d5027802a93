#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "app/formats/flows_csv.h"
#include "app/peers/booksim_classes.h"
#include "app/peers/booksim_study.h"
#include "app/peers/noxim_table.h"
#include "app/terminal/display.h"
#include "app/terminal/program_context.h"
#include "app/terminal/status_line.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "app/workloads/notices.h"
#include "app/workloads/pattern_options.h"
#include "app/workloads/reader.h"
#include "app/workloads/traffic_values.h"
#include "sw/base/text.h"
#include "tb/experiment/studies.h"
#include "tb/experiment/window.h"
#include "tb/measure/load_figures.h"
#include "tb/workloads/traffic/traffic.h"

namespace flitcube {
namespace {

std::string curve_text(const Table& curve) {
  using namespace figures;
  std::vector<std::vector<std::string>> rows{{"offered", "accepted", "cycles", "latency"}};
  for (const Results& point : curve) {
    std::string latency = fmt::format("{:.2f}", point[kMean]);
    if (const double* ci95 = point.find(kCi95)) latency += fmt::format(" ± {:.2f}", *ci95);
    if (point[kSaturated]) latency = "saturated";
    if (!point[kSettled]) latency = "too close to tell";
    rows.push_back({fmt::format("{:.4f}", point[kOffered]), fmt::format("{:.4f}", point[kAccepted]),
                    with_commas(point[kCycles]), latency});
  }
  return format_table(rows) + "\n";
}

class TrafficReader final : public WorkloadReader {
 public:
  void declare(Options& options) override {
    pattern_.declare(options);
    options.add("--rate", rate_, real_number(0, kMaxTrafficRate),
                "Flits per node per cycle, headers and replies included");
    options.add("--packet-flits", kinds_, packet_kinds(),
                "Length with the header, or a mix such as 1:0.8,8:0.2");
    options.add("--reply-flits", reply_flits_, whole_number(0, kMaxTrafficPacketFlits),
                "Each target answers with a packet this long");
    options
        .add("--rate-bytes", rate_bytes_, real_number(0, kMaxTrafficRate * kMaxFlitBytes),
             "The rate in bytes of payload, without headers")
        .excludes({"--rate"}, "--rate-bytes and {} both set the load; give one");
    options
        .add("--packet-bytes", payloads_, payload_kinds(),
             "Payload without the header, or a mix such as 8:0.8,64:0.2")
        .excludes({"--packet-flits"}, "--packet-bytes and {} both set the length; give one");
    options
        .add("--reply-bytes", reply_bytes_, byte_size(kMaxTrafficPacketBytes),
             "Each target answers with this much payload")
        .excludes({"--reply-flits"}, "--reply-bytes and {} both set the length; give one");
    options.add("--burst", burst_, burst_lengths(),
                "The mean cycles for which a node sends and rests");
    add_routing_option(options, routing, "How packets are routed");
    options.add("--warmup", warmup_, whole_number(0, kMaxTrafficCycles),
                "Cycles before the measurement");
    options.add("--cycles", cycles_, whole_number(1, kMaxTrafficCycles), "Cycles of measurement");
    options
        .flag("--find-saturation", find_saturation_,
              "Search for the highest rate that the network sustains")
        .excludes({"--rate", "--rate-bytes", "--vcd", "--energy-netlist"},
                  "{} cannot be used with --find-saturation: the search makes many runs, at rates "
                  "of its own");
    options.flag("--drain", drains_, "Wait for the measured packets, even far past saturation")
        .excludes({"--find-saturation"}, "--drain is for a single run, so it does not go with {}");
    options.add("--booksim", booksim_, input_file(),
                "Take the network, routers and traffic from a BookSim configuration");
    options
        .flag("--nearest", nearest_, "Run a BookSim file even if its result may not be BookSim's")
        .needs("--booksim", "--nearest needs --booksim FILE");
    options.add("--noxim-table", noxim_table_, input_file(), "Take the traffic from a Noxim table")
        .excludes(
            {"--booksim", "--pattern", "--burst", "--rate-bytes", "--find-saturation"},
            "{} cannot be used with --noxim-table: the table says who sends to whom, and when");
    const std::vector<std::string> others_files{"--booksim", "--noxim-table"};
    constexpr std::string_view kHasItsOwn =
        "{} says who sends to whom, and when, so it takes no place and no closed loop";
    options.add("--on", on_, any_text("PLACE"), "The nodes that send, if not all")
        .excludes(others_files, kHasItsOwn);
    if (is_in_file) {
      options.add("--job", job_, any_text("NAME"), "The job whose nodes send")
          .excludes(others_files, kHasItsOwn)
          .excludes({"--on"}, "--job and {} both say which nodes send; give one");
    }
    options
        .add("--targets", targets_, any_text("PLACE"),
             "The nodes that they send to, if not each other")
        .excludes(others_files, kHasItsOwn);
    options
        .add("--outstanding", outstanding_, whole_number(1, kMaxOutstanding),
             "A closed loop: each source keeps this many requests under way")
        .excludes(others_files, kHasItsOwn)
        .excludes({"--rate", "--rate-bytes", "--burst", "--find-saturation"},
                  "--outstanding makes a closed loop, which sets its own pace, and so takes no {}");
    options
        .add("--fanout", fanout_, whole_number(1, kMaxNodes),
             "Each packet is a multicast to so many targets, drawn at random")
        .excludes({"--pattern", "--booksim", "--noxim-table", "--flows-csv", "--outstanding",
                   "--reply-flits", "--reply-bytes"},
                  "--fanout draws several targets, which do not answer, and so takes no {}");
    options.add("--reply-vnet", reply_vnet_, whole_number(0, kMaxVnets - 1),
                "The virtual network of the replies, if not that of the requests");
    options.add("--service-cycles", service_cycles_, whole_number(0, kMaxServiceCycles),
                "Cycles that a target takes to answer");
    options.add("--service-interval", service_interval_, whole_number(0, kMaxServiceCycles),
                "A target takes up one request in so many cycles, at most");
    options.add("--flows-csv", flows_csv_, output_file(),
                "Write the load and latency from each node to each other");
    options.add("--sources-csv", sources_csv_, output_file(), "Write the same for each source");
  }

  std::string implied_topology() override {
    if (on_) return cube_implied_by("--on", *on_);
    return targets_ ? cube_implied_by("--targets", *targets_) : "";
  }

  void open_network(Invocation& invocation, const std::string& implied) override {
    if (!booksim_) return WorkloadReader::open_network(invocation, implied);
    if (has_company)
      throw InputError(
          "--booksim gives the whole network and its traffic, so it must run by itself");
    study_.emplace(read_booksim(LineReader(*booksim_), invocation, booksim_options()));
    if (study_->classes.size() > 1 && is_in_file) {
      throw InputError(*booksim_ + " has several classes of traffic; here, give each a table");
    }
    if (study_->classes.size() > 1 && (find_saturation_ || rate_bytes_)) {
      throw InputError(
          fmt::format("{} is for one class of traffic, and {} has {}; --rate scales them all",
                      find_saturation_ ? "--find-saturation" : "--rate-bytes", *booksim_,
                      study_->classes.size()));
    }
  }

  void add_to(Experiment& experiment, Invocation& invocation) override {
    if (!study_) return add_traffic(name, {}, experiment, invocation);
    study_->classes[0].route_memo.listed = invocation.route_memo.listed;
    experiment.route_memo = invocation.route_memo = study_->classes[0].route_memo;
    for (std::size_t index = 0; index < study_->classes.size(); ++index) {
      add_traffic(booksim_class_name(name, index), study_->classes[index], experiment, invocation);
    }
  }

  // Each option that the user gave replaces its part of a BookSim file.
  void add_traffic(std::string own_name, TrafficSpec spec, Experiment& experiment,
                   const Invocation& invocation) const {
    if (has_finite_company) static_cast<Load&>(spec) = {.warmup = 0, .cycles = kMaxTrafficCycles};
    if (!study_) spec.rate = rate_.value;
    if (burst_) spec.burst = burst_;
    if (routing) spec.routing = *routing;
    if (warmup_.given) spec.warmup = warmup_.value;
    if (cycles_.given) spec.cycles = cycles_.value;
    spec.rate_bytes = rate_bytes_;
    spec.tallies_flows = flows_csv_ || sources_csv_;
    spec.diagnoses = true;
    if (drains_) spec.patience = Patience::kFullDrain;
    spec.fanout = fanout_;
    apply_places(experiment, invocation, spec);
    apply_lengths(experiment.config.router.flit_bytes, spec);
    apply_servers(spec);
    if (noxim_table_) apply_noxim_table(*experiment.network, spec);
    add(traffic_workload(std::move(own_name), std::move(spec)), experiment);
  }

  Results study(Experiment& experiment, const Runner& run) override {
    can_diagnose_ = !has_finite_company && has_known_ways(experiment);
    if (find_saturation_) return find_saturation(experiment, name, program_context());
    Results results = run(experiment);
    const std::size_t classes = study_ ? study_->classes.size() : 1;
    if (classes > 1) pool_booksim_classes(name, classes, results);
    return results;
  }

  void show(const Results& own, Invocation& invocation, Outcome& outcome) override {
    using namespace figures;
    const Table* const curve = own.find(kCurve);
    outcome.text = (curve != nullptr ? curve_text(*curve) : "") + lines_text(own) + vnets_text(own);
    if (own[kSaturated])
      outcome.text += "saturated: queues keep growing, and the latency with them\n";
    if (own.attached<Measurement>()->was_cut_short) {
      outcome.text += fmt::format(
          "  The latency leaves out {} packets that were still on their way; --drain waits "
          "longer.\n",
          with_commas(own[kUndeliveredPackets]));
    }
    if (const Results* diagnosis = own.find(kDiagnosis)) {
      if (curve != nullptr)
        outcome.text +=
            fmt::format("\nWhat limits it, seen at rate {:.4g}:\n", (*diagnosis)[kDiagnosedRate]);
      for (const std::string& sentence : (*diagnosis)[kSentences])
        outcome.text += "  " + sentence + "\n";
    } else if (own[kSaturated] && can_diagnose_) {
      outcome.text += "  The run is too short to say where; raise --cycles.\n";
    }
    outcome.text += booksim_classes_text(own);
    outcome.add(own);
    if (!own[kSettled] && own.ok()) {
      outcome.notices.push_back(
          std::string("The run is too short to tell whether the network is saturated") +
          (has_finite_company ? "." : "; raise --cycles."));
    }
    if (!study_ || !study_->classes[0].own_routing)
      notice_long_routes(outcome, invocation, own[kRouting]);
    if (study_) add_booksim_account(outcome, *study_);
    if (!invocation.wants_report()) return;
    outcome.detail["histogram"] = own.attached<Measurement>()->tally.latency.histogram.bins();
  }

  void write_files(const Results& own) override {
    const Measurement& measured = *own.attached<Measurement>();
    if (flows_csv_) write_output(*flows_csv_, flows_csv(measured.flows, measured.window));
    if (sources_csv_) write_output(*sources_csv_, sources_csv(measured.flows, measured.window));
  }

 private:
  void apply_places(const Experiment& experiment, const Invocation& invocation,
                    TrafficSpec& spec) const {
    const Topology& network = *experiment.network;
    Place sources = on_ ? place_of("--on", *on_, network) : whole_network(network);
    if (on_) spec.on = sources.nodes;
    if (job_) sources = for_option("--job", [&] { return experiment.place_of(spec.job = *job_); });
    const Place targets = targets_ ? place_of("--targets", *targets_, network) : sources;
    if (targets_) spec.targets = targets.nodes;
    if (spec.pattern.draw && !pattern_.is_given()) return;
    const std::optional<double> rate_bytes = pattern_.apply(
        invocation, sources, targets_ ? &targets : nullptr, is_in_file, spec.pattern);
    if (!rate_.given && !rate_bytes_ && !outstanding_ && !find_saturation_)
      spec.rate_bytes = rate_bytes;
  }

  void apply_lengths(unsigned flit_bytes, TrafficSpec& spec) const {
    if (kinds_.given) spec.kinds = kinds_.value;
    if (payloads_) spec.kinds = *payloads_;
    for (PacketKind& kind : spec.kinds) {
      if (kind.bytes > 0) kind.flits = PacketLength::of_payload(kind.bytes, flit_bytes).flits;
      kind.reply_flits = reply_flits_.value_or(outstanding_ ? 1 : kind.reply_flits);
      if (!reply_bytes_) continue;
      kind.reply_bytes = *reply_bytes_;
      kind.reply_flits = PacketLength::of_payload(kind.reply_bytes, flit_bytes).flits;
    }
  }

  void apply_servers(TrafficSpec& spec) const {
    spec.outstanding = outstanding_.value_or(0);
    spec.service_cycles = service_cycles_;
    spec.service_interval = service_interval_;
    if (reply_vnet_) spec.reply_vnet = *reply_vnet_;
    if (std::ranges::any_of(spec.kinds, &PacketKind::reply_flits)) return;
    if (outstanding_) throw InputError("--reply-flits is 0, but a closed loop needs replies");
    if (spec.service_cycles + spec.service_interval == 0 && !reply_vnet_) return;
    throw InputError(fmt::format(
        "{} is for targets that answer; give --outstanding, --reply-flits or --reply-bytes",
        reply_vnet_               ? "--reply-vnet"
        : spec.service_cycles > 0 ? "--service-cycles"
                                  : "--service-interval"));
  }

  void apply_noxim_table(const Topology& topology, TrafficSpec& spec) const {
    const double chance = rate_.given ? spec.rate / mean_flits(spec.kinds) : kNoximDefaultChance;
    NoximTable table =
        read_noxim_table(LineReader(noxim_table_.value()), topology.endpoint_count(), chance);
    if (rate_.given && !table.uses_default) {
      throw InputError("--rate would have no effect: every row of the table gives its own pir");
    }
    if (chance > 1) throw InputError("--rate comes to more than one packet a cycle for a row");
    spec.flows = std::move(table.flows);
  }

  BookSimOptions booksim_options() const {
    BookSimOptions options;
    if (routing) options.routing = *routing;
    if (rate_.given || rate_bytes_) options.rate = rate_.value;
    if (pattern_.is_given()) options.given.insert("--pattern");
    if (kinds_.given || payloads_) options.given.insert("--packet-flits");
    if (burst_) options.given.insert("--burst");
    if (routing) options.given.insert("--routing");
    if (warmup_.given) options.given.insert("--warmup");
    if (cycles_.given) options.given.insert("--cycles");
    if (nearest_) options.given.insert("--nearest");
    return options;
  }

  PatternOptions pattern_;
  Defaulted<double> rate_{0.1};
  Defaulted<std::vector<PacketKind>> kinds_{TrafficSpec().kinds};
  std::optional<std::uint32_t> reply_flits_;
  std::optional<double> rate_bytes_;
  std::optional<std::vector<PacketKind>> payloads_;
  std::optional<ByteCount> reply_bytes_;
  std::optional<Burst> burst_;
  Defaulted<Cycle> warmup_{Load().warmup};
  Defaulted<Cycle> cycles_{Load().cycles};
  bool find_saturation_ = false;
  bool drains_ = false;
  std::optional<std::string> booksim_;
  bool nearest_ = false;
  std::optional<std::string> noxim_table_;
  std::optional<std::string> on_;
  std::optional<std::string> job_;
  std::optional<std::string> targets_;
  std::optional<unsigned> outstanding_;
  unsigned fanout_ = 1;
  std::optional<unsigned> reply_vnet_;
  bool can_diagnose_ = false;
  Cycle service_cycles_ = 0;
  Cycle service_interval_ = 0;
  std::optional<std::string> flows_csv_;
  std::optional<std::string> sources_csv_;
  std::optional<BookSimStudy> study_;
};

}  // namespace

WorkloadKind traffic_kind() {
  return {"traffic", WorkloadKind::Role::kEndless, [] { return std::make_unique<TrafficReader>(); },
          "Measure latency and throughput under synthetic traffic",
          "--topology cube:6 --pattern uniform --rate 0.3"};
}

}  // namespace flitcube
