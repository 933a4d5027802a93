#include "app/formats/flow_file.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_flows(const std::string& text) {
  const RankMapping ranks{0, 1, 2, 3, std::nullopt, 3, 7, 6};
  const Pattern pattern =
      weighted_pattern(8, read_flow_file(LineReader::from_text("fuzz", text), ranks).flows);
  Random random(1);
  for (const FlowWeight& flow : pattern.weights) pattern.draw(flow.source, random);
}

}  // namespace flitcube
