#include "app/formats/flows_csv.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_flows(const std::string& text) {
  const Pattern pattern =
      weighted_pattern(8, read_flow_weights(LineReader::from_text("fuzz", text), 8));
  Random random(1);
  for (const FlowWeight& flow : pattern.weights) pattern.draw(flow.source, random);
}

}  // namespace flitcube
