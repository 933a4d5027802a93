#include "app/io/progress_bar.h"

#include <memory>

#include "sw/base/status_line.h"

namespace flitcube {

Progress progress_bar(std::string label) {  // NOLINT(performance-unnecessary-value-param)
  const auto phase = std::make_shared<StatusPhase>(label);
  return [phase](std::uint64_t done, std::uint64_t total) { phase->advance(done, total); };
}

}  // namespace flitcube
