#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace flitcube {

// An assertion of rtl/formal/.
struct Property {
  enum class Kind : std::uint8_t {
    // At the ports: any correct router meets it.
    kSafety,
    // Likewise, but it speaks only after the quiet cycles.
    kProgress,
    // About the insides of our own router.
    kLemma,
  };

  std::string_view name;
  Kind kind;
  std::string_view meaning;
};

// Properties that are proved together, with the help of those of the steps before.
struct ProofStep {
  std::vector<Property> properties;
  // What makes it true is up to the arbiter, so a solver has to find the invariant.
  bool is_about_arbiters = false;
};

const std::vector<ProofStep>& proof_steps();

}  // namespace flitcube
