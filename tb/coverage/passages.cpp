#include "tb/coverage/passages.h"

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

Passage passage_after(const ChannelUse& use, const ObservedRun& run) {
  const Port entry = run.topology.reverse({use.from, use.port})->port;
  return {.node = use.to,
          .from = entry,
          .input = entry,
          .flits = use.flits,
          .ready = ready_after(use, run)};
}

Passage injection_of(const ChannelUse& use, const ObservedRun& run) {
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
void wait_in_line(std::vector<Passage>& passages) {
  std::ranges::stable_sort(passages, {}, [](const Passage& passage) {
    return std::tuple(passage.node, passage.input, passage.ready);
  });
  Cycle clear = 0;
  for (std::size_t i = 1; i < passages.size(); ++i) {
    const Passage& ahead = passages[i - 1];
    const bool same_line = ahead.node == passages[i].node && ahead.input == passages[i].input;
    clear = same_line ? std::max(clear, ahead.last + 1) : 0;
    passages[i].ready = std::max(passages[i].ready, clear);
  }
}

}  // namespace

std::vector<Passage> passages_of(const ObservedRun& run) {
  const std::vector<ChannelUse>& uses = run.trace.uses;
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < uses.size(); ++i) {
    const ChannelUse& use = uses[i];
    const bool is_first = i == 0 || uses[i - 1].packet != use.packet;
    Passage passage = is_first ? injection_of(use, run) : passage_after(uses[i - 1], run);
    passage.to = use.port;
    passage.vc = use.vc;
    passage.drops_a_flit = use.flits < passage.flits;
    passage.first = use.first;
    passage.last = use.last;
    passages.push_back(passage);
    if (i + 1 == uses.size() || uses[i + 1].packet != use.packet) {
      Passage& ejection = passages.emplace_back(passage_after(use, run));
      ejection.last = run.trace.packets[use.packet].delivered;
    }
  }
  wait_in_line(passages);
  return passages;
}

}  // namespace flitcube
