#include "app/peers/noxim_table.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_noxim_table(const std::string& text) {
  LineReader lines = LineReader::from_text("fuzz", text);
  read_noxim_table(std::move(lines), 16);
}

}  // namespace flitcube
