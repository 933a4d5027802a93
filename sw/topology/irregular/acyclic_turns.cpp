#include "sw/topology/irregular/acyclic_turns.h"

#include <bit>
#include <utility>

namespace flitcube {
namespace {

// Any two hops in a row of a healthy route are a route themselves.
std::uint64_t ports_taken_after(const Topology& healthy, Channel channel) {
  const auto middle = healthy.reverse(channel);
  std::uint64_t ports = 0;
  for (Port port = 0; middle && port < healthy.port_count(); ++port) {
    const auto end = healthy.reverse({middle->node, port});
    if (end && healthy.route(channel.node, end->node) == Route{{channel.port}, {port}}) {
      ports |= std::uint64_t{1} << port;
    }
  }
  return ports;
}

}  // namespace

AcyclicTurns::AcyclicTurns(const ChannelTable& wiring)
    : wiring_(wiring),
      taken_(wiring.id_count()),
      refused_(wiring.id_count()),
      seen_in_search_(wiring.id_count()) {}

AcyclicTurns::AcyclicTurns(const Topology& healthy, const ChannelTable& wiring)
    : AcyclicTurns(wiring) {
  const ChannelId ids_per_level = wiring.id_count() / healthy.geometry().value().levels;
  for (ChannelId id = 0; id < wiring.id_count(); ++id) {
    const bool starts_level = id % ids_per_level < wiring.port_count();
    taken_[id] = starts_level ? ports_taken_after(healthy, wiring.channel(id))
                              : taken_[id - wiring.port_count()];
  }
}

bool AcyclicTurns::admit(NodeId source, const Route& route) {
  if (route.empty()) return true;
  std::vector<std::pair<ChannelId, Ports>> added;
  ChannelId held = wiring_.id(source, route.front().port);
  for (std::size_t step = 1; step < route.size(); ++step) {
    const ChannelId next = wiring_.id(wiring_.far_node(held), route[step].port);
    const Ports turn = Ports{1} << route[step].port;
    if ((taken_[held] & turn) == 0) {
      if ((refused_[held] & turn) != 0 || next == wiring_.opposite(held) || leads_to(next, held)) {
        if (added.empty()) refused_[held] |= turn;
        for (const auto& [channel, port] : added) taken_[channel] &= ~port;
        return false;
      }
      taken_[held] |= turn;
      added.emplace_back(held, turn);
    }
    held = next;
  }
  return true;
}

bool AcyclicTurns::leads_to(ChannelId start, ChannelId goal) {
  ++search_;
  for (std::vector<ChannelId> stack{start}; !stack.empty(); ++work_) {
    const ChannelId channel = stack.back();
    stack.pop_back();
    if (channel == goal) return true;
    for (Ports ports = taken_[channel]; ports != 0; ports &= ports - 1) {
      const ChannelId next = wiring_.id(wiring_.far_node(channel), std::countr_zero(ports));
      if (wiring_.works(next) && std::exchange(seen_in_search_[next], search_) != search_) {
        stack.push_back(next);
      }
    }
  }
  return false;
}

}  // namespace flitcube
