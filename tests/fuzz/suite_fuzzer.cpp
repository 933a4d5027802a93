#include "app/commands/commands.h"
#include "app/regress/suite.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_suite(const std::string& text) {
  read_suite(LineReader::from_text("fuzz", text), all_commands(), {});
}

}  // namespace flitcube
