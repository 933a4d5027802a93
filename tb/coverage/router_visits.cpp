#include "tb/coverage/router_visits.h"

#include <algorithm>
#include <tuple>

#include "models/config/link_timing.h"

namespace flitcube {
namespace {

// When the head, or under store-and-forward the tail, could first leave the next router.
Cycle ready_after(const ChannelUse& use, const ObservedRun& run) {
  const Config& config = run.config;
  const LinkTiming link = link_timing(config, run.topology, {use.from, use.port});
  const bool stores = config.router.switching == Switching::kStoreAndForward;
  return (stores ? use.last : use.first) + link.flit_cycles() + config.router.stages;
}

RouterVisit visit_after(const ChannelUse& use, const ObservedRun& run) {
  const Port entry = run.topology.reverse({use.from, use.port})->port;
  return {.node = use.to,
          .from = entry,
          .input = entry,
          .flits = use.flits,
          .ready = ready_after(use, run)};
}

RouterVisit injection_of(const ChannelUse& use, const ObservedRun& run) {
  const Delivery& packet = run.trace.packets[use.packet];
  const RouterConfig& router = run.config.router;
  // The trace does not say when a tail was injected.
  const bool stores = router.switching == Switching::kStoreAndForward;
  return {.node = use.from,
          .input = run.topology.port_count() + (router.ports == Ports::kAll ? use.port : 0U),
          .flits = packet.flits,
          .ready = stores ? use.first : packet.injected + run.config.node.inject_cycles};
}

// A head is at the front only when all that came before it by the same input have left.
void wait_in_line(std::vector<RouterVisit>& visits) {
  std::ranges::stable_sort(visits, {}, [](const RouterVisit& visit) {
    return std::tuple(visit.node, visit.input, visit.ready);
  });
  Cycle clear = 0;
  for (std::size_t i = 1; i < visits.size(); ++i) {
    const RouterVisit& ahead = visits[i - 1];
    const bool same_line = ahead.node == visits[i].node && ahead.input == visits[i].input;
    clear = same_line ? std::max(clear, ahead.last + 1) : 0;
    visits[i].ready = std::max(visits[i].ready, clear);
  }
}

}  // namespace

std::vector<RouterVisit> visits_of(const ObservedRun& run) {
  const std::vector<ChannelUse>& uses = run.trace.uses;
  std::vector<RouterVisit> visits;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const ChannelUse& use = uses[i];
    const bool is_first = i == 0 || uses[i - 1].packet != use.packet;
    RouterVisit visit = is_first ? injection_of(use, run) : visit_after(uses[i - 1], run);
    visit.to = use.port;
    visit.vc = use.vc;
    visit.drops_a_flit = use.flits < visit.flits;
    visit.first = use.first;
    visit.last = use.last;
    visits.push_back(visit);
    if (i + 1 == uses.size() || uses[i + 1].packet != use.packet) {
      RouterVisit& ejection = visits.emplace_back(visit_after(use, run));
      ejection.last = run.trace.packets[use.packet].delivered;
    }
  }
  wait_in_line(visits);
  return visits;
}

}  // namespace flitcube
