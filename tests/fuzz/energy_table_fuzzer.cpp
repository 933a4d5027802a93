#include "app/energy/energy_table.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_energy_table(const std::string& text) {
  read_energy_tables(LineReader::from_text("fuzz", text));
}

}  // namespace flitcube
