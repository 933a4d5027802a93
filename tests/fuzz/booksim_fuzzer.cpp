#include "app/peers/booksim_study.h"
#include "sw/base/text.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_booksim(const std::string& text) {
  // The one opens any file, and the other can take minutes to route round on a large network.
  for (const char* key : {"network_file", "link_failures"}) {
    if (lower_case(text).find(key) != std::string::npos) return;
  }
  Invocation invocation{SharedOptions{}};
  read_booksim(LineReader::from_text("fuzz", text), invocation);
}

}  // namespace flitcube
