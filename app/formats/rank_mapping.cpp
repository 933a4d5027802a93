#include "app/formats/rank_mapping.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "app/io/csv.h"
#include "sw/base/text.h"
#include "sw/topology/endpoints.h"

namespace flitcube {

RankMapping read_rank_mapping(LineReader lines, const Topology& topology) {
  CsvReader table(std::move(lines), {{"rank", false}, {"task", false}, {"node"}});
  RankMapping mapping;
  while (table.next()) {
    table.lines().at_line([&] {
      if (table.cell(0).empty() == table.cell(1).empty()) {
        throw InputError("a row needs a rank or else a task, beside its node");
      }
      const std::uint64_t rank =
          parse_integer(table.cell(table.cell(0).empty() ? 1 : 0), "rank", 0, kMaxNodes - 1);
      const auto node =
          static_cast<NodeId>(parse_integer(table.cell(2), "node", 0, topology.node_count() - 1));
      require_endpoint(topology, node);
      mapping.resize(std::max<std::size_t>(mapping.size(), rank + 1));
      if (mapping[rank].value_or(node) != node) {
        throw InputError(fmt::format("rank {} is on node {} already", rank, *mapping[rank]));
      }
      mapping[rank] = node;
    });
  }
  return mapping;
}

RankMapping same_numbers(const Topology& topology) {
  RankMapping mapping;
  for (NodeId node = 0; node < topology.endpoint_count(); ++node) mapping.emplace_back(node);
  return mapping;
}

}  // namespace flitcube
