#include "app/observers.h"

#include <fmt/format.h>

#include "app/energy/energy_output.h"
#include "app/formats/channels_csv.h"
#include "app/networks/open_topology.h"
#include "app/report/coverage_table.h"
#include "app/report/html.h"
#include "app/report/perfetto.h"
#include "app/terminal/status_line.h"
#include "tb/coverage/coverage.h"

namespace flitcube {
namespace {

std::vector<CubeMove> cube_moves_of(Invocation& invocation, const Outcome& outcome) {
  const auto geometry = invocation.topology().geometry();
  std::vector<CubeMove> moves;
  if (!geometry || !geometry->is_hypercube()) return moves;
  for (const auto& [job, from, to] : outcome.moves) {
    if (!from.partition || !to.partition) continue;
    moves.emplace_back(geometry->address_bits(), from.partition->block, to.partition->block);
  }
  return moves;
}

std::vector<LinkDeath> failed_links_of(const Invocation& invocation) {
  std::vector<LinkDeath> links = invocation.fabric.link_deaths;
  if (invocation.used_topology() == nullptr) return links;
  for (const std::string& link : invocation.shared().failed_links) {
    if (link.find('@') != std::string::npos) continue;
    const auto [a, b] = parse_failed_link(link, *invocation.used_topology());
    links.push_back({a, b, kNever});
  }
  return links;
}

}  // namespace

void add_coverage(Invocation& invocation, Outcome& outcome) {
  const Coverage coverage = coverage_of({.topology = invocation.topology(),
                                         .config = invocation.config,
                                         .trace = outcome.observed.trace,
                                         .counters = outcome.observed.verdict.counters,
                                         .deadlocked = !outcome.observed.verdict.deadlock.empty(),
                                         .moves = cube_moves_of(invocation, outcome)});
  outcome.set(figures::kCoverage, coverage);
  outcome.text += '\n' + coverage_table(coverage);
}

void write_reports(const Invocation& invocation, const Outcome& outcome, const Json& result) {
  if (const auto& file = invocation.shared().channels_csv) {
    write_output(*file, channels_csv(*invocation.used_topology(), outcome.observed.activity,
                                     outcome.observed.cycles));
  }
  if (const auto& file = invocation.shared().energy_csv) write_output(*file, energy_csv(outcome));
  if (const auto& file = invocation.shared().html) {
    write_output(*file, html_report(result, outcome, invocation.used_topology(),
                                    failed_links_of(invocation)));
    if (!pages_have_charts()) {
      fmt::print(
          stderr,
          "flitcube: the page has no charts, since this build lacks Plotly; build again with "
          "-DFLITCUBE_CHARTS=ON\n");
    }
  }
  if (const auto& file = invocation.shared().perfetto) {
    write_output(*file, perfetto_trace(outcome.observed.trace));
    if (outcome.observed.trace.truncated) {
      fmt::print(stderr, "flitcube: the trace holds only the first {} packets\n",
                 outcome.observed.trace.packets.size());
    }
  }
}

}  // namespace flitcube
