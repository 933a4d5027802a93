#include "app/formats/flows_csv.h"

#include <fmt/format.h>

namespace flitcube {
namespace {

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

}  // namespace flitcube
