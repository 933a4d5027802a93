#include "app/workloads/notices.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/terminal/program_context.h"
#include "models/config/timing.h"
#include "models/engines/engines.h"
#include "sw/routing/stretch.h"
#include "tb/experiment/routing_for.h"

namespace flitcube {

void notice_short_buffers(Outcome& outcome, const Topology* topology, const Config& config,
                          const FabricOptions& options) {
  const std::vector<LinkTiming> links =
      topology != nullptr ? kinds_of_link(config, *topology) : std::vector{LinkTiming{config.link}};
  const unsigned flits = config.router.buffer_flits;
  // Of the channel that keeps the least share of its rate.
  double share = 1;
  Cycle loop = 0;
  const char* channels = nullptr;
  const auto weigh = [&](Cycle its_loop, unsigned cycles_per_flit, const char* name) {
    const double its_share = flits * cycles_per_flit / static_cast<double>(its_loop);
    if (its_share >= share) return;
    share = its_share;
    loop = its_loop;
    channels = name;
  };
  for (const LinkTiming& link : links) {
    weigh(credit_loop(config, link), link.cycles_per_flit, "links");
  }
  weigh(credit_loops(config).injection, 1, "injection channels");
  weigh(credit_loops(config).ejection, 1, "ejection channels");
  if (channels == nullptr) return;
  std::string notice = fmt::format(
      "{}{}-flit buffers do not cover the credit loop of {} cycles, and cap {}these {} at {:.2g}% "
      "of their rate.",
      has_stock_routers(config, options) ? "" : "With the stock router's timing, ", flits, loop,
      config.router.vcs > 1 ? "each virtual channel of " : "", channels,
      std::min(99.0, 100 * share));
  std::erase(outcome.notices, notice);
  outcome.notices.push_back(std::move(notice));
}

void notice_long_routes(Outcome& outcome, Invocation& invocation, std::string_view routing) {
  if (routing == kAdaptiveRouting) return;
  const Topology& topology = invocation.topology();
  // A dragonfly's keep to one global link on purpose.
  if (routing == kDefaultRouting && topology.has_minimal_rule()) return;
  const Config& config = invocation.config;
  const Stretch stretch = stretch_of(
      topology, *idle_routing(topology, config, routing, invocation.route_memo, program_context()));
  if (stretch.extra_hops == 0) return;
  const bool has_classes = config.router.vcs > 1;
  std::string remedy;
  if (routing == kShortestRouting && has_classes) {
    remedy = "; no shorter ones were found that are safe on two classes";
  } else if (routing == kShortestRouting || routing == kDefaultRouting) {
    remedy = fmt::format("; --routing minimal{} looks for shorter ones",
                         has_classes ? "" : " with router.vcs=2");
  }
  outcome.notices.push_back(fmt::format(
      "The routes are not all shortest: over {} pairs of nodes, they take {:.3g}% more hops{}.",
      stretch.is_sample ? "a sample of" : "all", 100 * stretch.extra_hops, remedy));
}

}  // namespace flitcube
