#include "app/regress/baselines.h"
#include "tests/fuzz/targets.h"

namespace flitcube {

void fuzz_baselines(const std::string& text) {
  const Baselines baselines("fuzz", text);
  baselines.difference("calm", {{"seed", "1"}}, {.fields = {{"cycles", 120}, {"ok", true}}});
}

}  // namespace flitcube
