#include "tb/checkers/verdict.h"

#include <fmt/format.h>

#include "tb/checkers/deadlock.h"

namespace flitcube {
namespace {

void check_conservation(const Census& census, Verdict& verdict) {
  if (census.injected_flits + census.copied_flits !=
      census.ejected_flits + census.spent_header_flits + census.buffered_flits) {
    verdict.failures.push_back(
        fmt::format("flits are not conserved: {} injected or copied, but {} ejected, {} spent as "
                    "header and {} buffered",
                    census.injected_flits + census.copied_flits, census.ejected_flits,
                    census.spent_header_flits, census.buffered_flits));
  }
  if (census.missing_credits != 0) {
    verdict.failures.push_back(
        fmt::format("credits are not conserved: {} unaccounted for", census.missing_credits));
  }
}

void explain_standstill(const Fabric& fabric, Verdict& verdict) {
  verdict.deadlock = find_deadlock(fabric.topology(), fabric.config().router, fabric.waits());
  if (verdict.deadlock.empty()) {
    verdict.failures.push_back(fmt::format("packets that never arrive, without a deadlock: {}",
                                           fabric.packets_in_flight()));
    return;
  }
  std::string cycle;
  for (const Link link : verdict.deadlock) cycle += fmt::format(" {}->{}", link.from, link.to);
  verdict.failures.push_back("deadlock: each of these channels waits for the next:" + cycle);
}

}  // namespace

Verdict judge(const Fabric& fabric, RunEnd end) {
  Verdict verdict{fabric.counters(), fabric.errors(), {}, fabric.mismatch()};
  // While flits and credits are on wires, the sums need not agree.
  if (end == RunEnd::kIdle || end == RunEnd::kStuck) check_conservation(fabric.census(), verdict);
  if (end == RunEnd::kStuck) explain_standstill(fabric, verdict);
  return verdict;
}

void audit_credits(Fabric& fabric, Verdict& verdict) {
  if (!verdict.ok()) return;
  fabric.audit();
  verdict.failures = fabric.errors();
}

void require_no_blocking(Verdict& verdict) {
  if (verdict.counters.blocked_cycles == 0) return;
  verdict.failures.push_back(fmt::format("no blocking was promised, but {} cycles were blocked",
                                         verdict.counters.blocked_cycles));
}

}  // namespace flitcube
