#include "app/energy/pricing.h"

#include <algorithm>
#include <numeric>

#include "models/config/wiring_of.h"

namespace flitcube {
namespace {

std::size_t channels_per_node(const Topology& topology,
                              const std::vector<ChannelActivity>& activity) {
  return activity.size() / topology.node_count();
}

Energy price_events(const EnergyTable& table, const RouterEvents& events) {
  Energy energy;
  double for_data = 0;
  for (const RouterEvent& event : events) {
    (event.part ? energy.pj[*event.part] : for_data) += event.count * table.*event.price;
  }
  const double carrying = energy.total() - energy.pj[Energy::kArbitration];
  if (carrying <= 0) return energy;
  for (const Energy::Part part : {Energy::kWrite, Energy::kRead, Energy::kCrossbar}) {
    energy.pj[part] *= std::max(0.0, 1 + for_data / carrying);
  }
  return energy;
}

}  // namespace

Energy& Energy::operator+=(const Energy& more) {
  for (unsigned part = 0; part < kParts; ++part) pj[part] += more.pj[part];
  return *this;
}

double Energy::total() const { return std::accumulate(pj.begin(), pj.end(), 0.0); }

RouterEvents events_at(const Topology& topology, const RouterConfig& router,
                       const std::vector<ChannelActivity>& activity, NodeId first, NodeId nodes) {
  double writes = 0, reads = 0, grants = 0, to_links = 0, waits = 0;
  EnergyEvents more;
  const std::size_t channels = channels_per_node(topology, activity);
  for (std::size_t index = first * channels; index < (first + nodes) * channels; ++index) {
    const ChannelActivity& counts = activity[index];
    writes += static_cast<double>(counts.buffer_writes);
    reads += static_cast<double>(counts.buffer_reads);
    grants += static_cast<double>(counts.grants);
    to_links += index % channels < topology.port_count() ? static_cast<double>(counts.grants) : 0;
    waits += static_cast<double>(counts.blocked_cycles + counts.starved_cycles);
    more.add(counts.events, 1);
  }
  // A copy has a grant, and no read of its own.
  const double copies = router.multicast ? std::max(0.0, grants - reads) : 0;
  const double bits = 8.0 * router.flit_bytes;
  return {
      {{&EnergyTable::buffer_write_pj, Energy::kWrite, writes},
       {&EnergyTable::buffer_read_pj, Energy::kRead, reads},
       {&EnergyTable::crossbar_pj, Energy::kCrossbar, grants - copies},
       {&EnergyTable::arbitration_pj, Energy::kArbitration, grants - copies},
       {&EnergyTable::copy_pj, Energy::kCrossbar, copies},
       {&EnergyTable::to_link_pj, Energy::kCrossbar, to_links},
       {&EnergyTable::wake_pj, Energy::kWrite, double(more.wake_cycles)},
       {&EnergyTable::start_pj, Energy::kArbitration, double(more.drain_cycles) / router.stages},
       {&EnergyTable::body_pj, Energy::kArbitration, double(more.bodies)},
       {&EnergyTable::turn_pj, Energy::kArbitration, double(more.turns)},
       {&EnergyTable::delay_pj, Energy::kArbitration, double(more.delayed_flits)},
       {&EnergyTable::wait_pj, Energy::kArbitration, waits},
       {&EnergyTable::data_pj, std::nullopt, double(-more.like_ahead) / bits},
       {&EnergyTable::slot_data_pj, std::nullopt, double(-more.like_slot) / bits}}};
}

double link_energy(const EnergyTables& tables, const Topology& topology, const RouterConfig& router,
                   const std::vector<ChannelActivity>& activity, Channel channel) {
  const auto at = [&](Channel end) -> const ChannelActivity& {
    return activity[end.node * channels_per_node(topology, activity) + end.port];
  };
  const auto flits = static_cast<double>(at(channel).flits_sent);
  if (flits == 0) return 0;
  // What an endpoint without a router sends is seen only by its switch.
  const std::int64_t like = topology.has_router(channel.node)
                                ? at(channel).events.like_on_wires
                                : at(topology.reverse(channel).value()).events.like_ahead;
  const EnergyTable& table =
      tables.of(router_at(topology, topology.router_of(channel.node), router));
  const double saved = double(like) / (8.0 * router.flit_bytes) * table.link_data_pj_per_mm;
  return std::max(0.0, flits * table.link_pj_per_mm - saved) *
         topology.link_traits(channel).length_mm.value_or(table.default_link_mm);
}

std::vector<Energy> price_activity(const EnergyTables& tables, const Topology& topology,
                                   const Config& config,
                                   const std::vector<ChannelActivity>& activity, Cycle cycles) {
  std::vector<Energy> nodes(topology.node_count());
  for (NodeId node = 0; node < nodes.size(); ++node) {
    Energy& energy = nodes[node];
    if (topology.has_router(node)) {
      const EnergyTable& table = tables.of(router_at(topology, node, config.router));
      energy = price_events(table, events_at(topology, config.router, activity, node, 1));
      energy.pj[Energy::kClock] = static_cast<double>(cycles) * table.clock_pj;
      energy.pj[Energy::kLeakage] = config.seconds(cycles) * table.leakage_mw * 1e9;
    }
    for (unsigned port = 0; port < topology.port_count() && !activity.empty(); ++port) {
      energy.pj[Energy::kLink] +=
          link_energy(tables, topology, config.router, activity, {node, Port(port)});
    }
  }
  return nodes;
}

}  // namespace flitcube
