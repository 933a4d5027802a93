#include "tb/workloads/program/rank_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {

// A depth-first search, with a stack of its own since a chain may be as long as the file.
void RankProgram::finish() {
  std::ranges::stable_sort(waits, {}, &RankWait::later);
  std::vector<std::size_t> next(ops.size(), waits.size());
  for (std::size_t at = waits.size(); at-- > 0;) next[waits[at].later] = at;
  std::vector<bool> is_on_path(ops.size());
  std::vector<OpIndex> path;
  for (OpIndex start = 0; start < ops.size(); ++start) {
    for (path.assign(1, start); !path.empty();) {
      const OpIndex op = path.back();
      is_on_path[op] = next[op] < waits.size() && waits[next[op]].later == op;
      if (!is_on_path[op]) {
        path.pop_back();
        continue;
      }
      const OpIndex earlier = waits[next[op]++].earlier;
      if (is_on_path[earlier]) {
        throw InputError(fmt::format(
            "{}:{}: rank {} can never start this: it waits for line {}, which leads back to it",
            name, ops[op].line, ops[op].rank, ops[earlier].line));
      }
      path.push_back(earlier);
    }
  }
}

void RankProgram::require_room(std::size_t nodes) const {
  if (nodes >= ranks) return;
  throw InputError(fmt::format("{} has {} ranks, and there are only {} nodes for them", name,
                               with_commas(ranks), with_commas(nodes)));
}

void RankProgram::visit_pairs(const std::vector<NodeId>& nodes,
                              const Needs::PairVisitor& visit) const {
  std::set<std::pair<NodeId, NodeId>> seen;
  for (const RankOp& op : ops) {
    if (op.kind != RankOp::Kind::kSend) continue;
    if (seen.emplace(nodes[op.rank], nodes[op.peer]).second) visit(nodes[op.rank], nodes[op.peer]);
  }
}

}  // namespace flitcube
