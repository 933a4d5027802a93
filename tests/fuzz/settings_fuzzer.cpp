#include "app/cli/settings.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_settings(const std::string& text) { read_settings(LineReader::from_text("fuzz", text)); }

}  // namespace flitcube
