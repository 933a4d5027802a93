#include "app/prove/built_check.h"

#include <fmt/format.h>

#include "app/prove/random_search.h"
#include "app/terminal/program_context.h"
#include "sw/base/input_error.h"

namespace flitcube {
namespace {

constexpr double kSecondsForYosys = 3600;
// Of each of 64 runs. As many cycles again go to short runs from the reset.
constexpr std::uint64_t kCycles = 8000;

// The cycles after which an output differs; 0 if none does.
std::size_t cycles_to_differ(const RtlDesign& design, const ProofSubject& subject,
                             std::uint64_t seed) {
  if (subject.buffer_bits() > kMostBufferBits) throw InputError("its buffers are too large");
  const ProofModel model = model_without_lemmas(design, subject, Deadline(kSecondsForYosys));
  const WorkPhase status(program_context(), "comparing the built router with the simulated one");
  RandomSearch search(model, {model.assertions.at("no_change_when_built")}, run_shape(subject),
                      seed);
  while (search.witnesses()[0].empty() && search.longest_run() < kCycles) {
    search.run_briefly();
    search.run_further();
  }
  return search.witnesses()[0].size();
}

}  // namespace

void check_built_router(const RtlDesign& design, const RouterConfig& router, unsigned link_ports,
                        std::uint64_t seed, Outcome& outcome) {
  if (design.sources == shipped_folder("rtl")) return;
  const char* const option = design.gates_its_clock ? " --rtl-param CLOCK_GATING=1" : "";
  try {
    const std::size_t cycles = cycles_to_differ(design, {router, link_ports}, seed);
    if (cycles == 0) return;
    outcome.set_ok(false);
    outcome.text += fmt::format(
        "FAILED: these figures are of another router than the one that is simulated. Without tags"
        "{}, an output differs in cycle {}; `flitcube prove{} --vcd FILE` shows how.{}\n",
        design.gates_its_clock ? " and with clock gates" : "", cycles - 1, option,
        design.gates_its_clock ? " --rtl-param CLOCK_GATING=0 builds it without gates." : "");
  } catch (const InputError& error) {
    outcome.notices.push_back(fmt::format(
        "This router was not compared with the one that is simulated: {}. `flitcube traffic{}` on "
        "the same RTL does that.",
        error.what(), option));
  }
}

}  // namespace flitcube
