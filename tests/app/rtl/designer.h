#pragma once

#include <string>
#include <vector>

#include "models/sources/source_files.h"
#include "tests/support/commands.h"

namespace flitcube {

struct Edit {
  std::string module, before, after;
};

// Faults that only a router which is built has: without tags, and with clock gates.
inline const Edit kTailLostWithoutTags{"router", "CountBits : 0) + 1 + FlitBits",
                                       "CountBits : 0) + FlitBits"};
inline const Edit kCreditOnASleepingClock{"router", " || credit_o[B] ||", " ||"};

inline SourceFiles with_edits(const std::vector<Edit>& edits,
                              SourceFiles files = shipped_folder("rtl")) {
  for (const auto& [module, before, after] : edits) {
    std::string& text = files.at("flitcube_" + module + ".sv");
    text.replace(text.find(before), before.size(), after);
  }
  return files;
}

// Copies the RTL into `scratch` with one edit, and returns the folder.
inline std::string edited_rtl(const ScratchFolder& scratch, const Edit& edit) {
  write_sources(with_edits({edit}), scratch.path("my rtl"));
  return scratch.path("my rtl");
}

}  // namespace flitcube
