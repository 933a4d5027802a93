#include "app/io/progress_bar.h"

#include <memory>

#include "app/io/program_context.h"

namespace flitcube {

Progress progress_bar(std::string label) {
  const auto phase = std::make_shared<WorkPhase>(program_context(), std::move(label));
  return [phase](std::uint64_t done, std::uint64_t total) { phase->advance(done, total); };
}

}  // namespace flitcube
