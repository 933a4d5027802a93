#include "app/formats/swf.h"
#include "tb/replay/summary.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_swf(const std::string& text) {
  constexpr Geometry kNetwork{3, 4, 1};
  const SwfLog log = read_swf(LineReader::from_text("log.swf", text), kNetwork.node_count());
  summarize(log.jobs, replay(log.jobs, kNetwork, "best-fit", nullptr), kNetwork.node_count());
}

}  // namespace flitcube
