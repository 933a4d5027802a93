#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace flitcube {

// An assertion of rtl/formal/. Those about flits follow one, which the prover picks, by its tag:
// 0 marks that flit, 1 the next of its virtual channel, 3 the earlier ones, and 2 all others.
struct Property {
  enum class Kind : std::uint8_t {
    // At the ports: any correct router meets it.
    kSafety,
    // Likewise, but it speaks only after the quiet cycles.
    kProgress,
    // Likewise, but it is about the router as it is built, and not about a flit.
    kBuilt,
    // At the ports, if the user bounds the wait.
    kWait,
    // Likewise, but its wait has no bound in cycles, so induction cannot prove it. It is never
    // claimed, and still fails the run if the search refutes it. A head can starve like that, and
    // never wait twice in a row, by losing its virtual channel each time that it is freed.
    kSearchedFor,
    // About the insides of our own router.
    kLemma,
  };

  std::string_view name;
  Kind kind;
  std::string_view meaning;
  // Of a lemma: the modules that it is about. Of a wait: the signal that counts it.
  std::string_view where = {};
};

// Properties that are proved together, with the help of those of the steps before.
struct ProofStep {
  enum class Method : std::uint8_t {
    kInduction,
    // What makes it true is up to the arbiter, so a solver has to find the invariant.
    kReachability,
    // Induction that also shows the built router's registers to equal the tagged one's.
    kCorrespondence,
    // Induction over as many cycles as a flit can wait.
    kLongInduction,
    kNone,
  };

  std::vector<Property> properties;
  Method method = Method::kInduction;
};

const std::vector<ProofStep>& proof_steps();

}  // namespace flitcube
