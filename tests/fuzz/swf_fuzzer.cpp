#include <cstddef>
#include <cstdint>
#include <string>

#include "tb/replay/summary.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flitcube;
  constexpr Geometry kNetwork{3, 4, 1};
  try {
    const SwfLog log = read_swf(LineReader::from_text("log.swf", std::string(data, data + size)),
                                kNetwork.node_count());
    summarize(log.jobs, replay(log.jobs, kNetwork, "best-fit", nullptr), kNetwork.node_count());
  } catch (const InputError&) {
    return 0;
  }
  return 0;
}
