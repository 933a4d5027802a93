#include <fmt/format.h>

#include "app/cli/invocation.h"
#include "app/commands/commands.h"
#include "app/prove/proof_report.h"
#include "models/config/timing.h"
#include "sw/base/files.h"
#include "sw/base/input_error.h"
#include "sw/base/text.h"

namespace flitcube {
namespace {

// Yosys needs gigabytes for more, and no solver would get anywhere.
constexpr std::uint64_t kMostBufferBits = 1 << 17;

struct ProveArguments {
  std::uint64_t seconds = 60;
  std::uint64_t quiet_cycles = 24;
  std::optional<std::string> vcd;

  void declare(Options& options) {
    options.add("--seconds", seconds, whole_number(1, 1'000'000),
                "Stop after this long, and say how far the proofs got");
    options.add("--quiet-cycles", quiet_cycles, whole_number(1, 4096),
                "A router whose ports are still for this long has done all that it will");
    options.add("--vcd", vcd, output_file(), "Write the waveform of a counterexample");
  }
};

void require_provable_size(const RouterConfig& router, unsigned links) {
  const std::uint64_t bits = std::uint64_t{8} * router.flit_bytes * router.buffer_flits *
                             router.vcs * (links + router.local_channels(links));
  if (bits <= kMostBufferBits) return;
  throw InputError(fmt::format(
      "this router's buffers hold {} bits, and a proof takes up to {}; try fewer links, or lower "
      "router.flit_bytes, router.buffer_flits or router.vcs",
      with_commas(bits), with_commas(kMostBufferBits)));
}

Outcome run_prove(const ProveArguments& arguments, Invocation& invocation) {
  const Deadline deadline(arguments.seconds);
  const RouterConfig& router = invocation.config.router;
  const unsigned links = invocation.topology("cube:2").port_count();
  require_provable_size(router, links);
  const RtlDesign design(router, links, invocation.fabric);
  const Tool needed_later("yosys-abc", "yosys");

  ProofReport report{.is_shipped_rtl = design.sources == shipped_folder("rtl"),
                     .link_ports = links,
                     .quiet_cycles = static_cast<unsigned>(arguments.quiet_cycles)};
  const ProofModel model = router_model(design, router, links, report.quiet_cycles, deadline);
  report.has_our_registers = model.has_lemmas;
  // A phase can use up a receiver's credits and then fill a buffer; the silence outlasts a drain.
  const ProofEffort effort{{.longest_phase = 2 * router.buffer_flits + 8,
                            .silence = router.buffer_flits * router.vcs + 2 * report.quiet_cycles},
                           router.stages + static_cast<unsigned>(head_wait(router)),
                           invocation.config.seed};
  if (design.parameters.at("ARBITER") != "\"fixed\"") {
    const Deadline soon = deadline.share(0.25);
    if (const auto arbiter = arbiter_model(design, (links + 1) * router.vcs, soon)) {
      report.arbiter = prove(*arbiter, effort, soon);
    }
  }
  report.router = prove(model, effort, deadline);

  if (Finding* refuted = first_refuted(report.router)) {
    refuted->witness = shrunk(model, refuted->witness, refuted->alarm, deadline);
    report.watched = watched_flit(model, refuted->witness, router, links);
    if (arguments.vcd) {
      write_file(*arguments.vcd, counterexample_vcd(model, refuted->witness, router, links));
    }
  }
  return outcome_of(report);
}

}  // namespace

Command prove_command() {
  return {.name = "prove",
          .summary = "Prove that the RTL router keeps its protocol under any traffic",
          .example = "--topology cube:1 --set router.buffer_flits=4",
          .declare = with_options<ProveArguments, run_prove>,
          .abilities = {.reads_rtl = true}};
}

}  // namespace flitcube
