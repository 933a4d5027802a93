#include <fmt/format.h>

#include <filesystem>
#include <span>

#include "app/formats/goal.h"
#include "app/formats/netrace.h"
#include "app/formats/packet_file.h"
#include "app/io/bzip2_reader.h"
#include "app/terminal/display.h"
#include "app/terminal/program_context.h"
#include "app/workloads/common_fields.h"
#include "app/workloads/common_options.h"
#include "app/workloads/notices.h"
#include "app/workloads/reader.h"
#include "sw/base/files.h"
#include "sw/base/text.h"
#include "tb/workloads/program/program.h"
#include "tb/workloads/send/send_figures.h"

namespace flitcube {
namespace figures {
namespace {

constexpr Group kTrace{"trace", units::kNone, "what the Netrace trace says of itself"};
constexpr Text kTraceName{"name", units::kNone, "its title"};
constexpr Whole kTraceRanks{"ranks", units::kNone, "that it was recorded on"};
constexpr Whole kTraceRegions{"regions", units::kNone, "the parts that --region chooses from"};

constexpr Rows kEachRow{"packets", units::kNone,
                        "each row in its order, unless --summary is given"};
constexpr Whole kRowSource{"source", units::kNone, "the node that sends"};
constexpr Whole kRowTarget{"target", units::kNone, "the node that receives; a multicast's last"};
constexpr Whole kCreatedAt{"created", units::kCycles, "when it was created; null if never"};
constexpr Whole kDeliveredAt{"delivered", units::kCycles,
                             "when its last flit arrived; null if never"};
constexpr Whole kRowHops{"hops", units::kHops, "the links to its target"};
constexpr Whole kRowTargets{"targets", units::kNodes, "that a multicast goes to"};
constexpr Whole kRowRoutes{"routes", units::kNone, "that a multicast takes"};

}  // namespace
}  // namespace figures

namespace {

constexpr std::uint64_t kPacketsShown = 20;
constexpr std::size_t kPacketsOnPage = 20'000;
constexpr std::uint64_t kMaxPipedBytes = std::uint64_t{1} << 30;

// A pipe can be read only once, so its text is kept for the second pass.
std::function<LineReader()> packet_file_opener(const std::string& name) {
  const std::string path = name == "-" ? "/dev/stdin" : name;
  std::error_code unreadable;
  if (!std::filesystem::is_other(path, unreadable)) return [path] { return LineReader(path); };
  return [path, text = read_file(path, kMaxPipedBytes, program_context())] {
    return LineReader::from_text(path, text);
  };
}

Json packets_json(std::span<const SentPacket> packets) {
  using namespace figures;
  const auto cycle = [](Cycle value) { return value == kNever ? Json() : Json(value); };
  Json list = Json::array();
  for (const SentPacket& packet : packets) {
    Json::object_t entry;
    entry.reserve(5);
    entry.emplace_back(kRowSource.key, packet.source);
    entry.emplace_back(kRowTarget.key, packet.target);
    entry.emplace_back(kCreatedAt.key, cycle(packet.created));
    entry.emplace_back(kDeliveredAt.key, cycle(packet.delivered));
    entry.emplace_back(kRowHops.key, packet.hops);
    if (packet.targets > 0) {
      entry.emplace_back(kRowTargets.key, packet.targets);
      entry.emplace_back(kRowRoutes.key, packet.routes);
    }
    list.emplace_back(std::move(entry));
  }
  return list;
}

std::string packets_table(const std::vector<SentPacket>& packets, std::uint64_t all) {
  const auto cycle = [](Cycle value) { return value == kNever ? "never" : with_commas(value); };
  std::vector<std::vector<std::string>> rows{{"source", "target", "hops", "created", "delivered"}};
  for (const SentPacket& packet : packets) {
    if (rows.size() > kPacketsShown) break;
    rows.push_back({std::to_string(packet.source),
                    packet.targets > 1 ? with_commas(packet.targets) + " nodes"
                                       : std::to_string(packet.target),
                    std::to_string(packet.hops), cycle(packet.created), cycle(packet.delivered)});
  }
  if (rows.size() == 1) return "";
  const std::uint64_t hidden = all - (rows.size() - 1);
  return format_table(rows) +
         (hidden > 0 ? fmt::format("and {} more; --json lists all\n\n", with_commas(hidden))
                     : "\n");
}

class TraceRows final : public PacketRows {
 public:
  TraceRows(const std::string& path, std::optional<std::uint32_t> region, RankMapping mapping)
      : file_(path),
        trace_(path, std::bind_front(&Bzip2Reader::read, &file_), region, std::move(mapping)),
        is_whole_(!region) {}

  std::optional<PacketRow> next() override { return trace_.next(); }
  Cycle disorder() const override { return trace_.disorder(); }

  void report(Results& results) const override {
    using namespace figures;
    Results& trace = results.group(kTrace, kTrace.key).set(kTraceName, trace_.title());
    trace.set(kTraceRanks, trace_.ranks()).set(kTraceRegions, trace_.regions());
    if (!is_whole_ || trace_.open_waits() == 0) return;
    results.notice(
        fmt::format("{} of the trace's waits name no later packet, and so held nothing back.",
                    with_commas(trace_.open_waits())));
  }

 private:
  Bzip2Reader file_;
  NetraceReader trace_;
  bool is_whole_;
};

class SendReader final : public WorkloadReader {
 public:
  void declare(Options& options) override {
    options
        .add("--packets", packets_, input_file(),
             "CSV of cycle,source,target,bytes and optionally route,classes,id,after,delay,vnet; - "
             "for stdin")
        .excludes({"--netrace", "--goal"}, "--packets and {} both give the packets; give one")
        .excludes({"--mapping"}, "{} is for the ranks of --netrace or --goal");
    options.add("--goal", goal_, input_file(), "A GOAL program of sends, receives and computing")
        .excludes({"--netrace"}, "--goal and {} both give the packets; give one");
    options.add("--netrace", netrace_, input_file(), "A Netrace trace, such as x.tra.bz2");
    options
        .add("--region", region_, whole_number(0, ~std::uint32_t{0}),
             "Play only this part of it, from 0")
        .needs("--netrace", "--region is a part of the trace of --netrace, which is missing");
    options.add("--mapping", mapping_, input_file(),
                "CSV of rank,node: where each rank of either runs");
    add_routing_option(options, routing, "How rows that give no route are routed");
    options.flag("--check-routes", check_routes_,
                 "Also fail if the routes could deadlock at any timing");
    options.flag("--summary", summary_, "Leave out the list of packets");
  }

  void open_network(Invocation& invocation, const std::string& implied) override {
    if (!packets_ && !netrace_ && !goal_)
      throw InputError("--packets is required, or else --netrace or --goal");
    WorkloadReader::open_network(invocation, implied);
  }

  void add_to(Experiment& experiment, Invocation& invocation) override {
    const Topology& network = *experiment.network;
    SendSpec spec{.check_routes = check_routes_, .routing = routing.value_or("")};
    if (summary_ || !invocation.shared().shows_fields())
      spec.listed_rows = invocation.shared().html ? kPacketsOnPage : kPacketsShown;
    if (goal_) return add_program(std::move(spec), experiment);
    if (packets_) {
      spec.open =
          std::bind_front(open_packet_file, packet_file_opener(*packets_), std::cref(network));
      spec.may_give_routes = true;
    } else {
      spec.open = [this, ranks = mapping_on(network)](const RowCheck&) {
        return std::make_unique<TraceRows>(netrace_.value(), region_, ranks);
      };
    }
    add(send_workload(name, std::move(spec)), experiment);
  }

  void show(const Results& own, Invocation& invocation, Outcome& outcome) override {
    using namespace figures;
    const SentPackets& sent = *own.attached<SentPackets>();
    outcome.text = (summary_ || has_company ? "" : packets_table(sent.listed, own[kRowCount])) +
                   lines_text(own) + vnets_text(own);
    if (check_routes_ && own[kRoutesAcyclic])
      outcome.text += "These routes cannot deadlock, whenever they are sent.\n";
    outcome.add(own);
    if (sent.used_routing) notice_long_routes(outcome, invocation, own[kRouting]);
    if (!summary_ && invocation.shared().shows_fields()) {
      outcome.set(kEachRow, packets_json(sent.listed),
                  {&kRowSource, &kRowTarget, &kCreatedAt, &kDeliveredAt, &kRowHops, &kRowTargets,
                   &kRowRoutes});
    }
    if (invocation.shared().html)
      outcome.detail["packets"] = packets_json(at_most(kPacketsOnPage, sent.listed));
  }

 private:
  RankMapping mapping_on(const Topology& network) const {
    return mapping_ ? read_rank_mapping(LineReader(*mapping_), network) : same_numbers(network);
  }

  void add_program(SendSpec spec, Experiment& experiment) const {
    const auto program = std::make_shared<const RankProgram>(
        read_goal(LineReader(goal_.value()), experiment.config.clock.mhz));
    const RankMapping mapping = mapping_on(*experiment.network);
    std::vector<NodeId> nodes;
    for (std::uint32_t rank = 0; rank < program->ranks; ++rank) {
      const std::optional<NodeId> node = node_of_rank(mapping, rank);
      if (!node) {
        throw InputError(
            fmt::format("{} has {} ranks, and rank {} has no node; take a larger network, or place "
                        "each with --mapping",
                        program->name, with_commas(program->ranks), rank));
      }
      nodes.push_back(*node);
    }
    add(program_workload(name, program, std::move(nodes), std::move(spec)), experiment);
  }

  std::optional<std::string> goal_;
  std::optional<std::string> packets_;
  std::optional<std::string> netrace_;
  std::optional<std::uint32_t> region_;
  std::optional<std::string> mapping_;
  bool check_routes_ = false;
  bool summary_ = false;
};

}  // namespace

WorkloadKind send_kind() {
  return {"send", WorkloadKind::Role::kFinite, [] { return std::make_unique<SendReader>(); },
          "Send the packets of a file, a trace or a GOAL program",
          "--topology cube:3 --packets examples/packets/request-reply.csv"};
}

}  // namespace flitcube
