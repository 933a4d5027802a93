#include "sw/topology/make_topology.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

// A topology on the first line, and one of its partitions on the second.
void fuzz_network_name(const std::string& text) {
  const std::size_t end = text.find('\n');
  const auto geometry = make_topology(text.substr(0, end))->geometry();
  if (!geometry) return;
  const Partition partition = parse_partition(*geometry, text.substr(end + 1));
  targets_of(*geometry, partition, partition);
}

}  // namespace flitcube
