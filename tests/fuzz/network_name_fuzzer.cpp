#include <cstddef>
#include <cstdint>
#include <string>

#include "sw/base/input_error.h"
#include "sw/topology/make_topology.h"

// A topology on the first line, and one of its partitions on the second.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  const std::string text(data, data + size);
  const std::size_t end = text.find('\n');
  try {
    const Geometry geometry = make_topology(text.substr(0, end))->geometry().value();
    const Partition partition = parse_partition(geometry, text.substr(end + 1));
    targets_of(geometry, partition, partition);
  } catch (const InputError&) {
  }
  return 0;
}
