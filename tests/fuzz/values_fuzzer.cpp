#include "sw/base/text.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_values(const std::string& text) {
  if (text.starts_with("r")) parse_real(text.substr(1), "real", 0, 1);
  if (text.starts_with("c")) parse_choice(text.substr(1), "choice", {"router.vcs", "all"});
  parse_bytes(text, "bytes", 1 << 30);
}

}  // namespace flitcube
