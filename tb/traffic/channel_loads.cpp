#include "tb/traffic/channel_loads.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "models/config/timing.h"
#include "models/engines/engines.h"

namespace flitcube {

ChannelLoads::ChannelLoads(const Fabric& fabric)
    : fabric_(fabric),
      wiring_(fabric.topology()),
      locals_(fabric.config().router.local_channels(wiring_.port_count())),
      channels_(wiring_.port_count() + 2 * locals_ + 1) {
  if (const auto geometry = topology().geometry(); geometry && !topology().has_failed_links()) {
    alike_bits_ = geometry->address_bits();
  }
}

void ChannelLoads::add(NodeId source, const Route& route, double packets,
                       std::span<const double> flits, Parts parts, bool for_alike) {
  const unsigned shift = for_alike ? alike_bits_ : 0;
  const auto put = [&](NodeId node, unsigned channel, VcClass vc_class, double amount) {
    std::vector<double>& loads = (for_alike ? alike_ : own_)[static_cast<unsigned>(vc_class)];
    if (loads.empty()) loads.resize(std::size_t{wiring_.node_count() >> shift} * channels_);
    loads[std::size_t{node >> shift} * channels_ + channel] += packets * amount;
  };
  if (route.empty()) {
    if (parts.loop) put(source, channels_ - 1, VcClass::kFirst, flits[0]);
    return;
  }
  const unsigned links = wiring_.port_count();
  if (parts.injection) put(source, links + route[0].port % locals_, route[0].vc_class, flits[0]);
  Channel entry{source};
  for (std::size_t hop = 0; hop < route.size(); ++hop) {
    if (parts.links) put(entry.node, route[hop].port, route[hop].vc_class, flits[hop + 1]);
    const ChannelId link = wiring_.id(entry.node, route[hop].port);
    entry = {wiring_.far_node(link), wiring_.far_port(link)};
  }
  if (!parts.ejection) return;
  put(entry.node, links + locals_ + entry.port % locals_, VcClass::kAny, flits.back());
}

// Flits a cycle on one virtual channel. The credit loops of a changed router are not known.
double ChannelLoads::lane_rate(unsigned channel) const {
  const Config& config = fabric_.config();
  const CreditLoops loops = credit_loops(config);
  const unsigned links = wiring_.port_count();
  Cycle loop = channel < links ? loops.link : loops.injection;
  double taken = 1;
  if (channel >= links + locals_) {
    loop = channel + 1 < channels_ ? loops.ejection : loops.loop;
    taken -= fabric_.options().eject_stall;
  }
  if (!has_stock_routers(config, fabric_.options())) return taken;
  return std::min(taken, config.router.buffer_flits / static_cast<double>(loop));
}

double ChannelLoads::headroom() const {
  const unsigned vcs = fabric_.config().router.vcs;
  const auto mask = [&](unsigned index) { return vcs_of_class(static_cast<VcClass>(index), vcs); };
  std::vector<double> rates(channels_);
  for (unsigned channel = 0; channel < channels_; ++channel) rates[channel] = lane_rate(channel);
  const bool all_alike = std::ranges::all_of(own_, &std::vector<double>::empty);

  double headroom = std::numeric_limits<double>::infinity();
  for (std::size_t node = 0; node < wiring_.node_count(); node += all_alike ? alike_nodes() : 1) {
    for (unsigned channel = 0; channel < channels_; ++channel) {
      std::array<double, kClasses> loads{};
      for (unsigned index = 0; index < kClasses; ++index) {
        if (!own_[index].empty()) loads[index] += own_[index][node * channels_ + channel];
        if (alike_[index].empty()) continue;
        loads[index] += alike_[index][(node >> alike_bits_) * channels_ + channel];
      }
      // The virtual channels of a class carry its load, and that of the classes within it.
      for (unsigned outer = 0; outer < kClasses; ++outer) {
        double load = 0;
        for (unsigned inner = 0; inner < kClasses; ++inner) {
          if ((mask(inner) & ~mask(outer)) == 0) load += loads[inner];
        }
        const double capacity = std::min(1.0, std::popcount(mask(outer)) * rates[channel]);
        if (load > 0) headroom = std::min(headroom, capacity / load);
      }
    }
  }
  return headroom;
}

}  // namespace flitcube
