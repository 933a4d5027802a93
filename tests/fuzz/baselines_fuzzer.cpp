#include "app/experiments/plan.h"
#include "app/regress/baselines.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_baselines(const std::string& text) {
  const Baselines baselines("fuzz", text);
  const Command send = workload_command(send_kind());
  const Scenario scenario{"calm", Matrix(send, {}), {.baseline = true, .tolerance = 0.1}};
  baselines.shortfalls(scenario, "seed=1", {.fields = {{"cycles", 120}, {"ok", true}}});
}

}  // namespace flitcube
