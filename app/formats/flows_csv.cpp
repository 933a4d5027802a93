#include "app/formats/flows_csv.h"

#include <fmt/format.h>

#include "app/io/csv.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

constexpr std::size_t kMaxFlowRows = 4'000'000;
constexpr const char* kServiceColumns =
    "offered,accepted,latency,latency_max,hops,packets,offered_bytes,goodput";

// Empty if there is nothing to divide by.
std::string quotient_cell(std::uint64_t total, std::uint64_t count) {
  if (count == 0) return "";
  return fmt::format("{}", static_cast<double>(total) / static_cast<double>(count));
}

std::string service_cells(const Service& service, Cycle cycles) {
  return fmt::format("{},{},{},{},{},{},{},{}", quotient_cell(service.offered_flits, cycles),
                     quotient_cell(service.accepted_flits, cycles),
                     quotient_cell(service.latency_sum, service.measured_packets),
                     service.measured_packets > 0 ? std::to_string(service.latency_max) : "",
                     quotient_cell(service.offered_hops, service.offered_packets),
                     service.measured_packets, quotient_cell(service.offered_bytes, cycles),
                     quotient_cell(service.accepted_bytes, cycles));
}

}  // namespace

std::string flows_csv(const std::vector<FlowService>& flows, Cycle cycles) {
  std::string text = fmt::format("source,target,{}\n", kServiceColumns);
  for (const FlowService& flow : flows) {
    text +=
        fmt::format("{},{},{}\n", flow.source, flow.target, service_cells(flow.service, cycles));
  }
  return text;
}

std::string sources_csv(const std::vector<FlowService>& flows, Cycle cycles) {
  std::string text = fmt::format("source,{}\n", kServiceColumns);
  for (auto flow = flows.begin(); flow != flows.end();) {
    const NodeId source = flow->source;
    Service total;
    for (; flow != flows.end() && flow->source == source; ++flow) total += flow->service;
    text += fmt::format("{},{}\n", source, service_cells(total, cycles));
  }
  return text;
}

std::vector<FlowWeight> read_flow_weights(LineReader lines, NodeId nodes) {
  CsvReader table(std::move(lines), {{"source"}, {"target"}, {"weight"}});
  std::vector<FlowWeight> flows;
  while (table.next()) {
    const FlowWeight flow = table.lines().at_line([&] {
      return FlowWeight{static_cast<NodeId>(parse_integer(table.cell(0), "source", 0, nodes - 1)),
                        static_cast<NodeId>(parse_integer(table.cell(1), "target", 0, nodes - 1)),
                        parse_real(table.cell(2), "weight", 0, 1e18)};
    });
    if (flows.size() == kMaxFlowRows)
      throw table.lines().error(fmt::format("the limit is {} flows", with_commas(kMaxFlowRows)));
    if (flow.weight > 0) flows.push_back(flow);
  }
  if (flows.empty()) throw table.lines().error("no flow has a weight above 0");
  return flows;
}

}  // namespace flitcube
