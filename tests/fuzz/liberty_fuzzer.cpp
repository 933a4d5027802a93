#include "app/synth/cell_library.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_liberty(const std::string& text) {
  const CellLibrary library(LineReader::from_text("fuzz", text));
}

}  // namespace flitcube
