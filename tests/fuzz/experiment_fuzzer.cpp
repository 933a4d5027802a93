#include "app/experiments/experiment_file.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_experiment(const std::string& text) {
  const ExperimentFile plain(LineReader::from_text("fuzz.toml", text), workload_kinds(), {});
  const ExperimentFile overridden(LineReader::from_text("fuzz.toml", text), workload_kinds(),
                                  {{"job.a.step.0.compute", "5"}});
}

}  // namespace flitcube
