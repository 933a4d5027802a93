#include "tb/migration/timing_of.h"

#include <algorithm>

#include "models/config/timing.h"
#include "sw/topology/link_table.h"

namespace flitcube {
namespace {

bool has_links_of_its_own(const Topology& topology, const Config& config) {
  return std::ranges::any_of(kinds_of_link(config, topology), [&](const LinkTiming& link) {
    return link.wire.cycles != config.link.cycles || link.cycles_per_flit != 1;
  });
}

// A send keeps to one virtual channel, and is no faster than its way into and out of the network.
ChannelRates channel_rates(const Topology& topology, const Config& config) {
  const CreditLoops loops = credit_loops(config);
  const double local_rate =
      config.router.buffer_flits / static_cast<double>(std::max(loops.injection, loops.ejection));
  const unsigned ports = topology.port_count();
  ChannelRates rates(std::size_t{topology.node_count()} * ports);
  for_each_channel(topology, [&](Channel channel) {
    rates[channel.node * ports + channel.port] =
        std::min(local_rate, lane_rate(config, link_timing(config, topology, channel)));
  });
  return rates;
}

}  // namespace

SendTiming timing_of(const Topology& topology, const Config& config) {
  const PacketFormat format = config.router.packet_format(topology.port_count());
  SendTiming timing;
  timing.send_cycles = [config, format](std::size_t hops, ByteCount bytes) {
    return transfer_cycles_at_most(config, format, hops, bytes);
  };
  timing.copy_cycles = [config](ByteCount bytes) {
    return divide_rounding_up<Cycle>(bytes, config.node.copy_bytes_per_cycle) + 1;
  };
  timing.one_port = config.router.ports == Ports::kOne;
  const auto fits = [&](std::size_t hops) {
    return format.header_flits(hops) + format.placement_flits() < config.packet_limit_flits();
  };
  for (timing.max_hops = 4 * kMaxDimensions; timing.max_hops > 1 && !fits(timing.max_hops);) {
    --timing.max_hops;
  }
  if (!has_links_of_its_own(topology, config)) return timing;
  timing.rates = channel_rates(topology, config);
  timing.route_cycles = [&topology, config, format](NodeId source, const Route& route,
                                                    ByteCount bytes) {
    return transfer_cycles_at_most(config, format, links_on(config, topology, source, route),
                                   bytes);
  };
  return timing;
}

ChannelBound::ChannelBound(const Topology& topology, const Config& config) : config_(config) {
  const std::vector<LinkTiming> kinds = kinds_of_link(config, topology);
  for (const LinkTiming& link : kinds) {
    shortest_credit_loop_ = std::min(shortest_credit_loop_, credit_loop(config, link));
  }
  if (has_links_of_its_own(topology, config)) head_start_ = credit_round_trip(config, kinds);
}

Cycle ChannelBound::cycles_at_least(double load, double load_by_rates) const {
  if (load == 0) return 0;
  const auto flits = static_cast<Cycle>(load / config_.router.flit_bytes);
  // A link has this many credits, and waits a round trip for each.
  const Cycle window = config_.router.buffer_flits * config_.router.vcs;
  const Cycle waits = flits == 0 ? 0 : (flits - 1) / window;
  Cycle cycles = std::max(flits, waits * shortest_credit_loop_);
  if (head_start_) {
    const auto by_rates = static_cast<Cycle>(load_by_rates / config_.router.flit_bytes);
    cycles = std::max(cycles, by_rates - std::min(by_rates, *head_start_));
  }
  return config_.node.startup_cycles + cycles;
}

Cycle ChannelBound::cycles_at_least(const MovePlan& plan, ByteCount bytes) const {
  return plan.rate_bound == 0 ? 0
                              : cycles_at_least(bytes / plan.path_bound, bytes / plan.rate_bound);
}

}  // namespace flitcube
