#include "tb/measure/flows.h"

#include <algorithm>
#include <utility>

#include "tb/measure/load_figures.h"

namespace flitcube {

Service& Service::operator+=(const Service& more) {
  offered_packets += more.offered_packets;
  offered_flits += more.offered_flits;
  offered_bytes += more.offered_bytes;
  offered_hops += more.offered_hops;
  accepted_flits += more.accepted_flits;
  accepted_bytes += more.accepted_bytes;
  measured_packets += more.measured_packets;
  latency_sum += more.latency_sum;
  latency_max = std::max(latency_max, more.latency_max);
  return *this;
}

void FlowTable::on_offered(const Packet& packet, std::size_t hops, std::uint32_t flits,
                           ByteCount payload_bytes) {
  service_of(packet.source, packet.target) += {.offered_packets = 1,
                                               .offered_flits = flits,
                                               .offered_bytes = payload_bytes,
                                               .offered_hops = hops};
}

void FlowTable::on_accepted(const Delivery& delivery, ByteCount payload_bytes) {
  service_of(delivery.source, delivery.target) +=
      {.accepted_flits = delivery.flits, .accepted_bytes = payload_bytes};
}

void FlowTable::on_measured(const Delivery& delivery, Cycle latency) {
  service_of(delivery.source, delivery.target) +=
      {.measured_packets = 1, .latency_sum = latency, .latency_max = latency};
}

std::vector<FlowService> FlowTable::flows() const {
  std::vector<FlowService> flows;
  flows.reserve(size());
  for (const auto& [ends, service] : services_) {
    flows.push_back({static_cast<NodeId>(ends >> 32), static_cast<NodeId>(ends), service});
  }
  std::ranges::sort(flows, {},
                    [](const FlowService& flow) { return std::pair(flow.source, flow.target); });
  return flows;
}

Results fairness_of(std::span<const Throughput> sources, Cycle cycles) {
  using namespace figures;
  std::vector<double> rates;
  double sum = 0;
  double squares = 0;
  for (const Throughput& source : sources) {
    if (source.offered + source.accepted == 0) continue;
    const double rate =
        rates.emplace_back(static_cast<double>(source.accepted) / static_cast<double>(cycles));
    sum += rate;
    squares += rate * rate;
  }
  if (rates.empty()) return Results().set(kJain, {}).set(kLeastServed, {}).set(kBestServed, {});
  const auto [min, max] = std::ranges::minmax(rates);
  const double jain = min == max ? 1 : sum * sum / (static_cast<double>(rates.size()) * squares);
  return Results().set(kJain, jain).set(kLeastServed, min).set(kBestServed, max);
}

}  // namespace flitcube
