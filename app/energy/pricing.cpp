#include "app/energy/pricing.h"

#include <numeric>

namespace flitcube {

Energy& Energy::operator+=(const Energy& more) {
  for (unsigned part = 0; part < kParts; ++part) pj[part] += more.pj[part];
  return *this;
}

double Energy::total() const { return std::accumulate(pj.begin(), pj.end(), 0.0); }

double starts_of(const ChannelActivity& output, Cycle cycles) {
  if (output.grants >= cycles) return 0;
  return static_cast<double>(output.packets_sent) * static_cast<double>(cycles - output.grants) /
         static_cast<double>(cycles);
}

double link_energy(const EnergyTable& table, const Topology& topology, Channel channel,
                   std::uint64_t flits) {
  if (flits == 0) return 0;
  return static_cast<double>(flits) * table.link_pj_per_mm *
         topology.link_traits(channel).length_mm.value_or(table.default_link_mm);
}

std::vector<Energy> price_activity(const EnergyTable& table, const Topology& topology,
                                   const Config& config,
                                   const std::vector<ChannelActivity>& activity, Cycle cycles) {
  std::vector<Energy> nodes(topology.node_count());
  const std::size_t channels = activity.size() / nodes.size();
  for (NodeId node = 0; node < nodes.size(); ++node) {
    auto& pj = nodes[node].pj;
    for (unsigned channel = 0; channel < channels; ++channel) {
      const ChannelActivity& counts = activity[node * channels + channel];
      const auto times = [](std::uint64_t count, double each) { return double(count) * each; };
      if (channel < topology.port_count()) {
        pj[Energy::kLink] += link_energy(table, topology, {node, Port(channel)}, counts.flits_sent);
      }
      if (!topology.has_router(node)) continue;
      pj[Energy::kWrite] += times(counts.buffer_writes, table.buffer_write_pj);
      pj[Energy::kRead] += times(counts.buffer_reads, table.buffer_read_pj);
      pj[Energy::kCrossbar] += times(counts.grants, table.crossbar_pj);
      pj[Energy::kArbitration] +=
          times(counts.grants, table.arbitration_pj) + starts_of(counts, cycles) * table.start_pj +
          times(counts.blocked_cycles + counts.starved_cycles, table.wait_pj);
    }
    if (!topology.has_router(node)) continue;
    pj[Energy::kClock] = static_cast<double>(cycles) * table.clock_pj;
    pj[Energy::kLeakage] = config.seconds(cycles) * table.leakage_mw * 1e9;
  }
  return nodes;
}

}  // namespace flitcube
