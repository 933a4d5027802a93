#include "tb/workloads/traffic/channel_loads.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace flitcube {

ChannelLoads::ChannelLoads(const Fabric& fabric) : channels_(fabric) {
  if (const auto geometry = topology().geometry(); geometry && !topology().has_failed_links()) {
    alike_bits_ = geometry->address_bits();
  }
}

[[gnu::flatten]] void ChannelLoads::add(NodeId source, const Route& route, double packets,
                                        std::span<const double> flits, Parts parts,
                                        bool for_alike) {
  const unsigned shift = for_alike ? alike_bits_ : 0;
  const std::array counted{parts.links, parts.injection, parts.ejection};
  const bool counts_all = parts.links && parts.injection && parts.ejection && parts.loop;
  std::vector<double>* const by_class = &(for_alike ? alike_ : own_)[first_class_];
  const std::size_t per_node = channels_.per_node();
  const auto is_counted = [&](unsigned channel) {
    return route.empty() ? parts.loop : counted[static_cast<unsigned>(channels_.kind(channel))];
  };
  const auto put = [&](NodeId node, unsigned channel, VcClass vc_class, unsigned behind) {
    if (!counts_all && !is_counted(channel)) return;
    std::vector<double>& loads = by_class[static_cast<unsigned>(vc_class)];
    if (loads.empty()) [[unlikely]]
      loads.resize(channels_.count() >> shift);
    loads[(node >> shift) * per_node + channel] += packets * flits[behind];
  };
  channels_.for_each_on(source, route, put);
}

double ChannelLoads::headroom() const {
  const unsigned vcs = channels_.fabric().config().router.vcs;
  const unsigned classes = first_class_ + kClassesOfVnet;
  std::vector<unsigned> masks;
  for (unsigned index = 0; index < classes; ++index) {
    const auto vc_class = static_cast<VcClass>(index % kClassesOfVnet);
    masks.push_back(vcs_of_class(vc_class, vcs) << index / kClassesOfVnet * vcs);
  }
  if (first_class_ != 0) masks.push_back(masks[0] | masks[first_class_]);
  const unsigned per_node = channels_.per_node();
  const bool all_alike =
      std::ranges::all_of(own_, &std::vector<double>::empty) && !topology().has_unequal_links();

  double headroom = std::numeric_limits<double>::infinity();
  for (NodeId node = 0; node < topology().node_count(); node += all_alike ? alike_nodes() : 1) {
    for (unsigned channel = 0; channel < per_node; ++channel) {
      std::array<double, kClasses> loads{};
      for (unsigned index = 0; index < classes; ++index) {
        if (!own_[index].empty()) loads[index] += own_[index][node * per_node + channel];
        if (alike_[index].empty()) continue;
        loads[index] += alike_[index][(node >> alike_bits_) * per_node + channel];
      }
      // The virtual channels of a class carry its load, and that of the classes within it.
      for (const unsigned outer : masks) {
        double load = 0;
        for (unsigned inner = 0; inner < classes; ++inner) {
          if ((masks[inner] & ~outer) == 0) load += loads[inner];
        }
        if (load <= 0) continue;
        const Capacity capacity = channels_.capacity(node, channel, std::popcount(outer));
        headroom = std::min(headroom, capacity.flits / load);
      }
    }
  }
  return headroom;
}

}  // namespace flitcube
