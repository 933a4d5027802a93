#include <fmt/format.h>

#include <filesystem>
#include <span>

#include "app/cli/invocation.h"
#include "app/cli/outcome.h"
#include "app/commands/commands.h"
#include "app/commands/common_fields.h"
#include "app/commands/common_options.h"
#include "app/commands/notices.h"
#include "app/formats/netrace.h"
#include "app/formats/packet_file.h"
#include "app/io/bzip2_reader.h"
#include "app/io/display.h"
#include "app/io/program_context.h"
#include "sw/base/files.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::uint64_t kPacketsShown = 20;
constexpr std::size_t kPacketsOnPage = 20'000;
constexpr std::uint64_t kMaxPipedBytes = std::uint64_t{1} << 30;

struct SendArguments {
  std::optional<std::string> packets;
  std::optional<std::string> netrace;
  std::optional<std::uint32_t> region;
  std::optional<std::string> mapping;
  std::optional<std::string> routing;
  bool check_routes = false;
  bool summary = false;

  void declare(Options& options) {
    options
        .add("--packets", packets, input_file(),
             "CSV of cycle,source,target,bytes and optionally route,classes,id,after,delay")
        .excludes({"--netrace"}, "--packets and {} both give the packets; give one");
    options.add("--netrace", netrace, input_file(), "A Netrace trace, such as x.tra.bz2");
    options
        .add("--region", region, whole_number(0, ~std::uint32_t{0}),
             "Play only this part of it, from 0")
        .needs("--netrace", "--region is a part of the trace of --netrace, which is missing");
    options
        .add("--mapping", mapping, input_file(), "CSV of rank,node: where each of its ranks runs")
        .needs("--netrace", "--mapping is for the ranks of --netrace, which is missing");
    add_routing_option(options, routing, "How rows that give no route are routed");
    options.flag("--check-routes", check_routes,
                 "Also fail if the routes could deadlock at any timing");
    options.flag("--summary", summary, "Leave out the list of packets");
  }
};

// A pipe can be read only once, so its text is kept for the second pass.
std::function<LineReader()> packet_file_opener(const std::string& path) {
  std::error_code unreadable;
  if (!std::filesystem::is_other(path, unreadable)) return [path] { return LineReader(path); };
  return [path, text = read_file(path, kMaxPipedBytes, program_context())] {
    return LineReader::from_text(path, text);
  };
}

Json packets_json(std::span<const SentPacket> packets) {
  const auto cycle = [](Cycle value) { return value == kNever ? Json() : Json(value); };
  Json list = Json::array();
  for (const SentPacket& packet : packets) {
    Json::object_t entry;
    entry.reserve(5);
    entry.emplace_back("source", packet.source);
    entry.emplace_back("target", packet.target);
    entry.emplace_back("created", cycle(packet.created));
    entry.emplace_back("delivered", cycle(packet.delivered));
    entry.emplace_back("hops", packet.hops);
    list.emplace_back(std::move(entry));
  }
  return list;
}

std::string packets_table(const SendResult& result) {
  const auto cycle = [](Cycle value) { return value == kNever ? "never" : with_commas(value); };
  std::vector<std::vector<std::string>> rows{{"source", "target", "hops", "created", "delivered"}};
  for (const SentPacket& packet : result.packets) {
    if (rows.size() > kPacketsShown) break;
    rows.push_back({std::to_string(packet.source), std::to_string(packet.target),
                    std::to_string(packet.hops), cycle(packet.created), cycle(packet.delivered)});
  }
  if (rows.size() == 1) return "";
  const std::uint64_t hidden = result.rows - (rows.size() - 1);
  return format_table(rows) +
         (hidden > 0 ? fmt::format("and {} more; --json lists all\n\n", with_commas(hidden))
                     : "\n");
}

std::string send_summary(const SendResult& result) {
  return format_table({
      {"delivered",
       fmt::format("{} of {}", with_commas(result.delivered), with_commas(result.rows))},
      {"cycles", with_commas(result.cycles)},
      {"latency",
       fmt::format("mean {:.1f}, max {}", result.latency_mean, with_commas(result.latency_max))},
      {"blocked cycles", with_commas(result.verdict.counters.blocked_cycles)},
      {"waits at sources",
       with_commas(result.verdict.counters.injection_wait_cycles) + " cycles in their queues"},
  });
}

void add_route_check(Outcome& outcome, const std::vector<Link>& cycle) {
  outcome.fields["routes_acyclic"] = cycle.empty();
  Json& links = outcome.fields["dependency_cycle"] = Json::array();
  for (const Link& link : cycle) links.push_back({{"from", link.from}, {"to", link.to}});
  if (cycle.empty()) outcome.text += "These routes cannot deadlock, whenever they are sent.\n";
}

// Also adds to `outcome` what only a trace has.
SendResult send_trace(const SendArguments& arguments, const SendOptions& options, Fabric& fabric,
                      Outcome& outcome) {
  const std::string& path = arguments.netrace.value();
  const Topology& topology = fabric.topology();
  Bzip2Reader file(path);
  NetraceReader trace(path, std::bind_front(&Bzip2Reader::read, &file), arguments.region,
                      arguments.mapping
                          ? read_rank_mapping(LineReader(*arguments.mapping), topology)
                          : same_numbers(topology));
  SendResult result = send_packets(fabric, trace, options);
  outcome.fields["trace"] = {
      {"name", trace.title()}, {"ranks", trace.ranks()}, {"regions", trace.regions()}};
  if (!arguments.region && trace.open_waits() != 0) {
    outcome.notices.push_back(
        fmt::format("{} of the trace's waits name no later packet, and so held nothing back.",
                    with_commas(trace.open_waits())));
  }
  return result;
}

Outcome run_send(const SendArguments& arguments, Invocation& invocation) {
  if (!arguments.packets && !arguments.netrace) {
    throw InputError("--packets is required, or else --netrace");
  }
  SendOptions options{.check_routes = arguments.check_routes,
                      .routing = invocation.routing(arguments.routing)};
  Fabric fabric(invocation.topology(), invocation.config, invocation.fabric);
  const bool lists = !arguments.summary;
  const bool lists_all = lists && invocation.shared().json;
  if (!lists_all) options.listed_rows = invocation.shared().html ? kPacketsOnPage : kPacketsShown;
  Outcome outcome;
  const SendResult result =
      arguments.netrace
          ? send_trace(arguments, options, fabric, outcome)
          : send_packet_file(fabric, packet_file_opener(arguments.packets.value()), options);

  outcome.fields.update(
      {{"routing", options.routing},
       {"cycles", result.cycles},
       {"seconds", invocation.config.seconds(result.cycles)},
       {"rows", result.rows},
       {"delivered", result.delivered},
       {"bytes", result.bytes},
       {"waits", result.waits},
       {"latency", {{"mean", result.latency_mean}, {"max", result.latency_max}}}});
  outcome.text = (lists ? packets_table(result) : "") + send_summary(result);
  if (options.check_routes) add_route_check(outcome, result.dependency_cycle);
  add_verdict(outcome, result.verdict);
  if (result.used_routing) {
    notice_long_routes(outcome, fabric.topology(), invocation.config, options.routing,
                       options.route_memo);
  }
  if (lists_all) outcome.fields["packets"] = packets_json(result.packets);
  if (invocation.shared().html) {
    outcome.detail["packets"] = packets_json(
        std::span(result.packets).first(std::min(result.packets.size(), kPacketsOnPage)));
  }
  add_observations(outcome, fabric, result.cycles);
  return outcome;
}

}  // namespace

Command send_command() {
  return {.name = "send",
          .summary = "Send the packets of a file or trace, each at its cycle and by its route",
          .example = "--topology cube:3 --packets examples/packets/request-reply.csv",
          .declare = with_options<SendArguments, run_send>,
          .abilities = {.simulates = true, .has_html = true, .has_trace = true}};
}

}  // namespace flitcube
