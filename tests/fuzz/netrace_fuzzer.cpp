#include <algorithm>

#include "app/formats/netrace.h"
#include "sw/topology/kinds/hypercube.h"
#include "tb/workloads/send/send.h"
#include "tests/fuzz/targets.h"
#include "tests/support/experiments.h"

namespace flitcube {

// A first line that starts with `rank` makes the input a mapping instead.
void fuzz_netrace(const std::string& text) {
  const Hypercube cube(2);
  if (text.starts_with("rank")) {
    read_rank_mapping(LineReader::from_text("mapping.csv", text), cube);
    return;
  }
  std::string_view rest = text;
  const auto source = [&](std::span<std::uint8_t> bytes) {
    const std::size_t count = std::min(bytes.size(), rest.size());
    std::copy_n(rest.begin(), count, bytes.begin());
    rest.remove_prefix(count);
    return count;
  };
  const auto region = text.size() % 2 == 0 ? std::optional(0U) : std::nullopt;
  const auto open = [&](const RowCheck&) {
    return std::make_unique<NetraceReader>("trace", source, region, same_numbers(cube));
  };
  run_one(experiment_on(cube), send_workload("send", {open}));
}

}  // namespace flitcube
